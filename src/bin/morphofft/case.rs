//! The one-word description of a transform that every subcommand takes.

use crate::strides::{self, Arrangement};
use crate::verify::{Trial, callbacks};
use anyhow::{Context, Result, bail, ensure};
use morphofft::{Direction, End, Format, Layout, Precision, Problem};

pub const SYNTAX: &str = "\
A case is KIND:PRECISION:LENGTHS[:BATCH][:FLAG]..., such as c2c:f32:1024x1024:32:inplace
  KIND       c2c, r2c or c2r
  PRECISION  f32 or f64
  LENGTHS    joined by x, fastest axis first
  FLAG       inplace, backward, planar, planar-in, planar-out, callbacks, load, store,
             half, half-in, half-out, bfloat16, bfloat16-in, bfloat16-out,
             padded, shuffled, overlapping, scaled, own-scratch, avoid-scratch, seed=N";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Complex,
    RealToComplex,
    ComplexToReal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flag {
    InPlace,
    Backward,
    PlanarInput,
    PlanarOutput,
    LoadCallback,
    StoreCallback,
    HalfInput,
    HalfOutput,
    BFloat16Input,
    BFloat16Output,
    Padded,
    Shuffled,
    Overlapping,
    Scaled,
    OwnScratch,
    AvoidScratch,
}

pub const KINDS: [(&str, Kind); 3] =
    [("c2c", Kind::Complex), ("r2c", Kind::RealToComplex), ("c2r", Kind::ComplexToReal)];
pub const PRECISIONS: [(&str, Precision); 2] = [("f32", Precision::Single), ("f64", Precision::Double)];
pub const FLAGS: [(&str, Flag); 16] = [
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
    ("padded", Flag::Padded),
    ("shuffled", Flag::Shuffled),
    ("overlapping", Flag::Overlapping),
    ("scaled", Flag::Scaled),
    ("own-scratch", Flag::OwnScratch),
    ("avoid-scratch", Flag::AvoidScratch),
];

/// The flags that store a side in 16 bits.
const FORMATS: [(Flag, End, Format); 4] = [
    (Flag::HalfInput, End::Input, Format::Half),
    (Flag::HalfOutput, End::Output, Format::Half),
    (Flag::BFloat16Input, End::Input, Format::BFloat16),
    (Flag::BFloat16Output, End::Output, Format::BFloat16),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub kind: Kind,
    pub precision: Precision,
    pub lengths: Vec<u64>,
    pub batch: u64,
    pub flags: std::collections::BTreeSet<Flag>,
    /// Decides the data, and whatever the flags leave open: strides, offsets and scale.
    pub seed: u64,
}

impl Case {
    pub fn new(kind: Kind, precision: Precision, lengths: &[u64], batch: u64) -> Self {
        Self { kind, precision, lengths: lengths.to_vec(), batch, flags: Default::default(), seed: 0 }
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    fn format(&self, end: End) -> Format {
        let found = FORMATS.iter().find(|&&(flag, side, _)| side == end && self.has(flag));
        found.map_or(Format::Native, |&(_, _, format)| format)
    }

    fn format_conflict(&self, end: End, format: Format) -> Option<&'static str> {
        if self.precision != Precision::Single {
            Some("only f32 can be stored in 16 bits")
        } else if self.format(end) != format {
            Some("a side has only one format")
        } else if self.has(if end == End::Input { Flag::LoadCallback } else { Flag::StoreCallback }) {
            Some("a side with a callback cannot be stored in 16 bits")
        } else if self.has(Flag::InPlace) && [End::Input, End::Output].iter().any(|&end| self.format(end).is_native()) {
            Some("in place, both sides must be stored in 16 bits or neither")
        } else {
            None
        }
    }

    /// Why a flag cannot hold beside the kind and the case's other flags.
    fn conflict(&self, flag: Flag) -> Option<&'static str> {
        let both_planar = self.kind == Kind::Complex && self.has(Flag::PlanarInput) && self.has(Flag::PlanarOutput);
        match flag {
            Flag::Backward if self.kind != Kind::Complex => Some("only c2c takes `backward`: use r2c or c2r"),
            Flag::PlanarInput if self.kind == Kind::RealToComplex => Some("real input cannot be planar"),
            Flag::PlanarOutput if self.kind == Kind::ComplexToReal => Some("real output cannot be planar"),
            Flag::PlanarInput | Flag::PlanarOutput if self.has(Flag::InPlace) && !both_planar => {
                Some("in place, both sides must be planar or neither")
            }
            Flag::Overlapping if self.has(Flag::InPlace) => Some("overlapping input cannot be transformed in place"),
            _ => FORMATS.iter().find(|entry| entry.0 == flag).and_then(|&(_, end, it)| self.format_conflict(end, it)),
        }
    }

    /// Adds the flags, less those that conflict.
    pub fn with(mut self, flags: impl IntoIterator<Item = Flag>) -> Self {
        self.flags.extend(flags);
        // Dropping one flag may leave another without its partner.
        while let Some(&flag) = self.flags.iter().find(|&&flag| self.conflict(flag).is_some()) {
            self.flags.remove(&flag);
        }
        self
    }

    pub fn direction(&self) -> Direction {
        if self.kind == Kind::ComplexToReal || self.has(Flag::Backward) {
            Direction::Backward
        } else {
            Direction::Forward
        }
    }

    fn dense_problem(&self) -> Problem {
        let layout = |real_in, planar| match (self.kind == real_in, self.has(planar)) {
            (true, _) => Layout::Real,
            (false, true) => Layout::Planar,
            (false, false) => Layout::Interleaved,
        };
        let input = layout(Kind::RealToComplex, Flag::PlanarInput);
        let output = layout(Kind::ComplexToReal, Flag::PlanarOutput);
        let mut problem = Problem::dense(self.precision, input, output, &self.lengths, self.batch);
        (problem.input.format, problem.output.format) = (self.format(End::Input), self.format(End::Output));
        problem
    }

    pub fn trial(&self) -> Trial {
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let mut problem = self.dense_problem();
        problem.in_place = self.has(Flag::InPlace);
        let arrangement = Arrangement {
            padded: self.has(Flag::Padded),
            shuffled: self.has(Flag::Shuffled),
            overlapping: self.has(Flag::Overlapping),
        };
        strides::arrange(&mut problem, arrangement, &mut rng);
        let mut callback = |flag, end| self.has(flag).then(|| callbacks::counting(&problem, end, rng.bool()));
        let (load, store) = (callback(Flag::LoadCallback, End::Input), callback(Flag::StoreCallback, End::Output));
        (problem.input.callback, problem.output.callback) = (load, store);
        // Exact in both precisions, so that rounding the scale is not counted as the transform's error.
        let scale = if self.has(Flag::Scaled) { f64::from(0.01 + rng.f32()) } else { 1.0 };
        Trial { problem, direction: self.direction(), scale, seed: self.seed, own_scratch: self.has(Flag::OwnScratch) }
    }
}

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

impl std::str::FromStr for Case {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let words: Vec<_> = text.split(':').collect();
        let [kind, precision, lengths, rest @ ..] = &words[..] else { bail!("too few fields\n\n{SYNTAX}") };
        let (kind, precision) = (named(&KINDS, "kind", kind)?, named(&PRECISIONS, "precision", precision)?);
        let lengths = lengths.split('x').map(count).collect::<Result<Vec<_>>>()?;
        let mut case = Self::new(kind, precision, &lengths, 1);
        for (index, &word) in rest.iter().enumerate() {
            if index == 0 && word.starts_with(|c: char| c.is_ascii_digit()) {
                case.batch = count(word)?;
            } else if let Some(seed) = word.strip_prefix("seed=") {
                case.seed = seed.parse().with_context(|| format!("the seed `{seed}` is not a whole number"))?;
            } else if word == "planar" {
                case.flags.extend((kind != Kind::RealToComplex).then_some(Flag::PlanarInput));
                case.flags.extend((kind != Kind::ComplexToReal).then_some(Flag::PlanarOutput));
            } else if word == "callbacks" {
                case.flags.extend([Flag::LoadCallback, Flag::StoreCallback]);
            } else if word == "half" {
                case.flags.extend([Flag::HalfInput, Flag::HalfOutput]);
            } else if word == "bfloat16" {
                case.flags.extend([Flag::BFloat16Input, Flag::BFloat16Output]);
            } else {
                case.flags.insert(named(&FLAGS, "flag", word)?);
            }
        }
        if let Some(why) = case.flags.iter().find_map(|&flag| case.conflict(flag)) {
            bail!(why);
        }
        ensure!(lengths.len() <= 3, "a case has at most three lengths");
        case.dense_problem().validate()?;
        Ok(case)
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let lengths: Vec<_> = self.lengths.iter().map(u64::to_string).collect();
        let (kind, precision) = (name_of(&KINDS, &self.kind), name_of(&PRECISIONS, &self.precision));
        write!(out, "{kind}:{precision}:{}:{}", lengths.join("x"), self.batch)?;
        self.flags.iter().try_for_each(|flag| write!(out, ":{}", name_of(&FLAGS, flag)))?;
        if self.seed != 0 {
            write!(out, ":seed={}", self.seed)?;
        }
        Ok(())
    }
}
