//! A case as text.

use super::{Case, Flag, Kind, Step, Task};
use anyhow::{Context, Result, bail, ensure};
use morphofft::{End, Precision, Trigonometric, Window};
use std::fmt::{self, Display};

pub const SYNTAX: &str = "\
A case is KIND:PRECISION:LENGTHS[:BATCH][:OPERATION][:WINDOW]...[:FLAG]..., such as c2c:f32:1024x1024:32:inplace
  KIND       c2c, r2c, c2r, or r2r for a real convolution or a cosine or sine transform
  PRECISION  f32 or f64
  LENGTHS    joined by x, fastest axis first, as is all that is given for each axis
  BATCH      a count, or those of several loops joined by x
  OPERATION  none for a Fourier transform
             product, correlation, square or pointwise (a callback) for a convolution;
               the filter is a spectrum, unless taps=LENGTHS follows: r2r:f32:640x480:product:taps=9x9
             dct1 to dct4 or dst1 to dst4, for all axes or for each: r2r:f64:64x30:dct2xdst1
  WINDOW     in= or out=, and [START+]LENGTH for each axis: the side holds only these points,
               and the other input is zero: c2c:f32:1024:8:in=600:out=100+50
  FLAG       inplace, backward, planar, planar-in, planar-out, callbacks, load, store,
             half, half-in, half-out, bfloat16, bfloat16-in, bfloat16-out,
             pitched, batch-innermost, padded, shuffled, overlapping,
             scaled, own-scratch, avoid-scratch, seed=N";

pub const KINDS: [(&str, Kind); 4] =
    [("c2c", Kind::Complex), ("r2c", Kind::RealToComplex), ("c2r", Kind::ComplexToReal), ("r2r", Kind::Real)];
pub const PRECISIONS: [(&str, Precision); 2] = [("f32", Precision::Single), ("f64", Precision::Double)];
pub const FLAGS: [(&str, Flag); 18] = [
    ("inplace", Flag::InPlace),
    ("backward", Flag::Backward),
    ("planar-in", Flag::PlanarInput),
    ("planar-out", Flag::PlanarOutput),
    ("load", Flag::LoadCallback),
    ("store", Flag::StoreCallback),
    ("half-in", Flag::HalfInput),
    ("half-out", Flag::HalfOutput),
    ("bfloat16-in", Flag::BFloat16Input),
    ("bfloat16-out", Flag::BFloat16Output),
    ("pitched", Flag::Pitched),
    ("batch-innermost", Flag::BatchInnermost),
    ("padded", Flag::Padded),
    ("shuffled", Flag::Shuffled),
    ("overlapping", Flag::Overlapping),
    ("scaled", Flag::Scaled),
    ("own-scratch", Flag::OwnScratch),
    ("avoid-scratch", Flag::AvoidScratch),
];
pub const STEPS: [(&str, Step); 4] = [
    ("product", Step::Product),
    ("correlation", Step::Correlation),
    ("square", Step::Square),
    ("pointwise", Step::Callback),
];
pub const TRIGONOMETRIC: [(&str, Trigonometric); 8] = [
    ("dct1", Trigonometric::Dct1),
    ("dct2", Trigonometric::Dct2),
    ("dct3", Trigonometric::Dct3),
    ("dct4", Trigonometric::Dct4),
    ("dst1", Trigonometric::Dst1),
    ("dst2", Trigonometric::Dst2),
    ("dst3", Trigonometric::Dst3),
    ("dst4", Trigonometric::Dst4),
];
const WINDOWS: [&str; 2] = ["in", "out"];

fn named<T: Copy>(table: &[(&str, T)], what: &str, word: &str) -> Result<T> {
    let found = table.iter().find(|(name, _)| *name == word).map(|&(_, value)| value);
    found.with_context(|| format!("`{word}` is not a {what}\n\n{SYNTAX}"))
}

fn name_of<T: PartialEq>(table: &[(&'static str, T)], value: &T) -> &'static str {
    table.iter().find(|(_, known)| known == value).expect("the tables name every value").0
}

fn count(word: &str) -> Result<u64> {
    word.parse().ok().filter(|&count| count > 0).with_context(|| format!("`{word}` is not a positive whole number"))
}

fn window(word: &str) -> Result<Window> {
    let (start, len) = word.split_once('+').unwrap_or(("0", word));
    Ok(Window { start: start.parse().with_context(|| format!("`{start}` is not a whole number"))?, len: count(len)? })
}

fn list<T>(text: &str, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    text.split('x').map(parse).collect()
}

fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join("x")
}

impl Case {
    fn set_task(&mut self, task: Task) -> Result<()> {
        ensure!(self.task == Task::Fourier, "a case has only one operation");
        self.task = task;
        Ok(())
    }

    fn set_value(&mut self, name: &str, value: &str) -> Result<()> {
        if let Some(side) = WINDOWS.iter().position(|&known| known == name) {
            self.windows[side] = list(value, window)?;
        } else if name == "seed" {
            self.seed = value.parse().with_context(|| format!("the seed `{value}` is not a whole number"))?;
        } else if name == "taps" {
            let lengths = list(value, count)?;
            let fit = lengths.len() == self.lengths.len() && lengths.iter().zip(&self.lengths).all(|(a, b)| a <= b);
            ensure!(fit, "the taps need a length for each axis, and no more than the axis's");
            match &mut self.task {
                Task::Convolution { step, taps } if step.has_filter() => *taps = Some(lengths),
                _ => bail!("`taps` must follow `product` or `correlation`"),
            }
        } else {
            bail!("`{name}` takes no value\n\n{SYNTAX}");
        }
        Ok(())
    }

    fn add_word(&mut self, word: &str) -> Result<()> {
        if let Some((name, value)) = word.split_once('=') {
            return self.set_value(name, value);
        }
        if let Some(&(_, step)) = STEPS.iter().find(|(name, _)| *name == word) {
            return self.set_task(Task::Convolution { step, taps: None });
        }
        if word.starts_with("dct") || word.starts_with("dst") {
            let kinds = list(word, |kind| named(&TRIGONOMETRIC, "cosine or sine transform", kind))?;
            let copies = if kinds.len() == 1 { self.lengths.len() } else { 1 };
            return self.set_task(Task::Trigonometric(kinds.repeat(copies)));
        }
        let flags = match word {
            "planar" if self.kind == Kind::Real => bail!("real data cannot be planar"),
            "planar" if self.is_real(End::Input) => vec![Flag::PlanarOutput],
            "planar" if self.is_real(End::Output) => vec![Flag::PlanarInput],
            "planar" => vec![Flag::PlanarInput, Flag::PlanarOutput],
            "callbacks" => vec![Flag::LoadCallback, Flag::StoreCallback],
            "half" => vec![Flag::HalfInput, Flag::HalfOutput],
            "bfloat16" => vec![Flag::BFloat16Input, Flag::BFloat16Output],
            _ => vec![named(&FLAGS, "flag", word)?],
        };
        self.flags.extend(flags);
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        if let Some(why) = self.flags.iter().find_map(|&flag| self.conflict(flag)) {
            bail!(why);
        }
        ensure!(self.kind != Kind::Real || self.task != Task::Fourier, "r2r needs an operation\n\n{SYNTAX}");
        Ok(self.trial().problem.validate()?)
    }
}

impl std::str::FromStr for Case {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let words: Vec<_> = text.split(':').collect();
        let [kind, precision, lengths, rest @ ..] = &words[..] else { bail!("too few fields\n\n{SYNTAX}") };
        let (kind, precision) = (named(&KINDS, "kind", kind)?, named(&PRECISIONS, "precision", precision)?);
        let mut case = Self::new(kind, precision, &list(lengths, count)?, 1);
        for (index, &word) in rest.iter().enumerate() {
            if index == 0 && word.starts_with(|c: char| c.is_ascii_digit()) {
                case.outer_loops = list(word, count)?;
                case.batch = case.outer_loops.remove(0);
            } else {
                case.add_word(word)?;
            }
        }
        case.validate()?;
        Ok(case)
    }
}

impl TryFrom<String> for Case {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Case> for String {
    fn from(case: Case) -> Self {
        case.to_string()
    }
}

impl Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (kind, precision) = (name_of(&KINDS, &self.kind), name_of(&PRECISIONS, &self.precision));
        let loops = joined([&self.batch].into_iter().chain(&self.outer_loops));
        write!(out, "{kind}:{precision}:{}:{loops}", joined(&self.lengths))?;
        match &self.task {
            Task::Fourier => {}
            Task::Convolution { step, taps } => {
                write!(out, ":{}", name_of(&STEPS, step))?;
                taps.iter().try_for_each(|taps| write!(out, ":taps={}", joined(taps)))?;
            }
            Task::Trigonometric(kinds) => {
                write!(out, ":{}", joined(kinds.iter().map(|kind| name_of(&TRIGONOMETRIC, kind))))?;
            }
        }
        for (name, windows) in WINDOWS.iter().zip(&self.windows).filter(|(_, windows)| !windows.is_empty()) {
            let text = |&Window { start, len }| if start == 0 { len.to_string() } else { format!("{start}+{len}") };
            write!(out, ":{name}={}", joined(windows.iter().map(text)))?;
        }
        self.flags.iter().try_for_each(|flag| write!(out, ":{}", name_of(&FLAGS, flag)))?;
        if self.seed != 0 {
            write!(out, ":seed={}", self.seed)?;
        }
        Ok(())
    }
}
