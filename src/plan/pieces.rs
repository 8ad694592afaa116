//! A cut's factors as the digits of each index, and the place where the data rests between passes.
//!
//! One pass moves every digit to where its frequency will belong. The others work in place, so no pass only transposes.
//! That pass is the first, or with scratch it can be the last, which then loads whole rows.
//! A convolution is never reordered, since the way back undoes the way there.

use super::cut::Cut;
use super::lengths::rough_part;
use super::place::Place;
use super::recipe::Factor;
use super::segment::{Course, Overlap, Segment, Spectrum};
use crate::pass::{LINE_BYTES, Storage};
use crate::problem::End;

/// Enough to go there and back by factors of two. A damaged recipe could ask for any number of copies.
const MOST_PASSES: usize = 100;

/// Padding adds at most one part in this many to scratch.
const MOST_PADDING: u64 = 8;

/// A factor of an axis, or a whole dimension that is not transformed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Piece {
    pub dim: usize,
    pub len: u64,
    /// Less than `len` where the other values would only mirror these.
    pub kept: u64,
    /// Its weights in the dimension's index: in the input, in the spectrum, and between passes.
    pub time: u64,
    pub frequency: u64,
    pub resting: u64,
    pub pass: Option<usize>,
}

#[derive(Clone)]
pub struct Pieces<'a> {
    pub segment: &'a Segment,
    pub cut: Cut,
    pub all: Vec<Piece>,
    /// Where the data is between passes.
    pub work: Place,
    /// The elements of `work`, if it is the segment's own scratch.
    pub scratch: u64,
    /// What the rows of that scratch are multiples of.
    pub grain: u64,
}

impl<'a> Pieces<'a> {
    /// Gives nothing if the cut does not transform the segment, or would destroy input that is still needed.
    pub fn new(segment: &'a Segment, cut: Cut) -> Option<Self> {
        let mut pieces =
            Self { segment, cut, all: Vec::new(), work: segment.target.unfinished(), scratch: 0, grain: 1 };
        pieces.check_factors()?;
        (0..segment.lens.len()).try_for_each(|dim| pieces.add_dimension(dim))?;
        let is_safe = pieces.keeps_to_itself(|piece| pieces.holds(0, piece));
        let is_folded = matches!(segment.spectrum, Spectrum::Folded(_)) && segment.shared_fold() != Some(End::Output);
        let fits_target = segment.target.reusable && !segment.is_padded() && !is_folded;
        let is_cut = pieces.all.iter().any(|piece| piece.time != piece.frequency);
        if pieces.cut.reorders_last && (is_safe && fits_target || !is_cut || segment.turns_back()) {
            return None;
        }
        if pieces.cut.passes.len() == 1 {
            return is_safe.then_some(pieces);
        }
        if !(is_safe && fits_target) {
            pieces.rest_in_scratch()?;
        }
        Some(pieces)
    }

    /// The same pieces, with rows of scratch that end with a cache line where that takes little room.
    pub fn padded(&self) -> Option<Self> {
        let mut padded = Self { grain: LINE_BYTES / self.segment.precision.complex_bytes(), ..self.clone() };
        padded.rest_in_scratch()?;
        Some(padded).filter(|it| it.scratch - self.scratch <= self.scratch / MOST_PADDING)
    }

    fn rest_in_scratch(&mut self) -> Option<()> {
        let (segment, in_time) = (self.segment, self.cut.reorders_last || self.segment.turns_back());
        let mut nested: Vec<_> = self.all.iter_mut().collect();
        nested.sort_by_key(|it| (segment.target.strides[it.dim], it.dim, if in_time { it.time } else { it.frequency }));
        let mut lens = vec![1; segment.lens.len()];
        for (at, piece) in nested.into_iter().enumerate() {
            piece.resting = lens[piece.dim];
            lens[piece.dim] *= piece.kept.next_multiple_of(if at == 0 { self.grain } else { 1 });
        }
        self.scratch = lens.iter().try_fold(1u64, |product, &len| product.checked_mul(len))?;
        self.work = segment.target.scratch_like(&lens, segment.scratch_start);
        Some(())
    }

    fn check_factors(&self) -> Option<()> {
        let (segment, Cut { passes, carries, .. }) = (self.segment, &self.cut);
        let is_valid = |at: usize| {
            let factors = &passes[at];
            let distinct = (0..factors.len()).all(|at| factors[..at].iter().all(|it| it.axis != factors[at].axis));
            let may_convolve = factors.len() == 1 && !segment.turns_back() && !(*carries && at == 0);
            let copies_at = usize::from(segment.spectrum != Spectrum::Folded(End::Input)) * (passes.len() - 1);
            let may_copy =
                at == copies_at || segment.axes.is_empty() || !matches!(segment.spectrum, Spectrum::Folded(_));
            let known = factors.iter().all(|it| segment.axes.contains(&it.axis) && (2..1 << 20).contains(&it.len));
            let smooth = || factors.iter().all(|it| rough_part(it.len, segment.precision) == 1);
            distinct && known && (may_convolve || smooth()) && (!factors.is_empty() || may_copy && !segment.is_padded())
        };
        let turns_back = passes.len() % 2 == 1
            && (passes.len() > 1 || !segment.is_padded())
            && !passes[passes.len() / 2].is_empty()
            && passes.iter().eq(passes.iter().rev());
        // A tile that only carries would have no phase that moves it.
        let can_carry = passes.first().is_some_and(|factors| !factors.is_empty())
            && !segment.turns_back()
            && matches!(segment.spectrum, Spectrum::Whole | Spectrum::Mirrored(End::Output));
        let is_whole = (1..=MOST_PASSES).contains(&passes.len())
            && (turns_back || !segment.turns_back())
            && (can_carry || !carries);
        let next_to_reals = |end| if end == End::Output { passes.first() } else { passes.last() };
        let takes_reals = |factors: &Vec<Factor>| factors.contains(&Factor { axis: 0, len: segment.lens[0] });
        let can_fold = segment.shared_fold().is_none_or(|end| next_to_reals(end).is_some_and(takes_reals));
        (is_whole && can_fold && (0..passes.len()).all(is_valid)).then_some(())
    }

    fn add_dimension(&mut self, dim: usize) -> Option<()> {
        let (segment, len) = (self.segment, self.segment.lens[dim]);
        if !segment.axes.contains(&dim) {
            self.all.extend((len > 1).then_some(Piece {
                dim,
                len,
                kept: len,
                time: 1,
                frequency: 1,
                resting: 1,
                pass: None,
            }));
            return Some(());
        }
        let passes = self.cut.passes.iter().enumerate().filter(|&(at, _)| self.forward_pass(at) == at);
        let factors = passes.filter_map(|(at, factors)| Some((at, factors.iter().find(|it| it.axis == dim)?.len)));
        let factors: Vec<_> = factors.collect();
        let total = factors.iter().try_fold(1u64, |total, &(_, len)| total.checked_mul(len))?;
        let least = segment.least_padded_len(dim);
        (if segment.is_padded() { (least..2 * least).contains(&total) } else { total == len }).then_some(())?;
        let halved = match segment.spectrum {
            Spectrum::Folded(end) if dim == 0 && !segment.is_padded() => {
                Some(if end == End::Output { 0 } else { factors.len() - 1 })
            }
            _ => None,
        };
        // The middle residue of an even factor would hold its bins' mirror images too.
        (halved.is_none() || factors.len() == 1 || len % 2 == 1).then_some(())?;
        let mut frequency = 1;
        for (at, &(pass, len)) in factors.iter().enumerate() {
            let (time, kept) = (total / frequency / len, if halved == Some(at) { len / 2 + 1 } else { len });
            (time == 1 || rough_part(len, segment.precision) == 1).then_some(())?;
            let resting = if segment.turns_back() { time } else { frequency };
            self.all.push(Piece { dim, len, kept, time, frequency, resting, pass: Some(pass) });
            frequency *= len;
        }
        Some(())
    }

    pub fn last_pass(&self) -> usize {
        self.cut.passes.len() - 1
    }

    /// The pass that this one undoes, or else itself.
    pub fn forward_pass(&self, pass: usize) -> usize {
        if self.segment.turns_back() { pass.min(self.last_pass() - pass) } else { pass }
    }

    /// Whether a pass takes the problem's pointwise step.
    pub fn is_middle(&self, pass: usize) -> bool {
        matches!(self.segment.course, Course::Convolved { .. }) && 2 * pass == self.last_pass()
    }

    pub fn transforms(&self, pass: usize, piece: &Piece) -> bool {
        piece.pass == Some(self.forward_pass(pass))
    }

    pub fn holds(&self, pass: usize, piece: &Piece) -> bool {
        self.transforms(pass, piece) || self.cut.carries && pass == 0 && piece.time != piece.frequency
    }

    /// A piece's weight in its dimension's index, in the segment's source or target.
    pub fn weight(&self, piece: &Piece, end: End) -> u64 {
        if end == End::Input || self.segment.turns_back() { piece.time } else { piece.frequency }
    }

    /// Whether the points that differ only in the pieces `inside` can go from source to target
    /// without landing on any other point of the source.
    pub fn keeps_to_itself(&self, inside: impl Fn(&Piece) -> bool) -> bool {
        let segment = self.segment;
        let Segment { source, target, .. } = segment;
        match segment.overlap {
            Overlap::Apart => return true,
            Overlap::Unknown => return false,
            Overlap::SameLines => return self.all.iter().all(|piece| piece.dim > 0 || inside(piece)),
            Overlap::SameBuffer => {}
        }
        let stride = |dim: usize, end| segment.place(end).strides[dim] * segment.place(end).reals_per_step();
        let moves = |dim: usize| stride(dim, End::Input) != stride(dim, End::Output);
        let stays = |piece: &Piece| !moves(piece.dim) && piece.time == self.weight(piece, End::Output);
        let same_start = source.offset * source.reals_per_step() == target.offset * target.reals_per_step();
        if !same_start || !self.all.iter().all(|piece| inside(piece) || stays(piece)) {
            return false;
        }
        // Whether these dimensions step clear of a block of `reals`, and of each other.
        let nest = |mut dims: Vec<usize>, reals: u64| {
            dims.sort_by_key(|&dim| stride(dim, End::Input));
            let around = |reals: u64, dim: usize| {
                let (len, stride) = (segment.stored_len(dim, End::Input), stride(dim, End::Input));
                (stride >= reals).then(|| reals + (len - 1) * stride)
            };
            dims.into_iter().try_fold(reals, around).is_some()
        };
        let dims: Vec<_> = (0..segment.lens.len()).filter(|&dim| segment.lens[dim] > 1).collect();
        let same_elements = source.storage == target.storage && source.storage != Storage::Real;
        // The target's elements are distinct. A source with a bin more than the target may still overlap itself.
        let distinct = segment.spectrum != Spectrum::Mirrored(End::Input) || nest(dims.clone(), 2);
        if same_elements && distinct && !dims.iter().any(|&dim| moves(dim)) {
            return true;
        }
        let reshaped = |dim: &usize| moves(*dim) || *dim == 0 && segment.spectrum != Spectrum::Whole;
        let (block, others): (Vec<_>, Vec<_>) = dims.into_iter().partition(reshaped);
        let reach = |end| {
            let spans = block.iter().map(|&dim| (segment.stored_len(dim, end) - 1) * stride(dim, end));
            spans.sum::<u64>() + segment.place(end).reals_per_element()
        };
        self.all.iter().all(|piece| inside(piece) || !block.contains(&piece.dim))
            && nest(others, reach(End::Input).max(reach(End::Output)))
    }
}
