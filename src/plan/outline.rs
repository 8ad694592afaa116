//! A launch's passes as far as the cut decides them: parts, loops and addresses, but no stages or width yet.

use super::lengths::rough_part;
use super::pieces::{Piece, Pieces};
use super::place::Place;
use super::segment::Spectrum;
use crate::pass::{
    Access, Bluestein, Coordinate, Fold, Form, Method, Mirror, MirroredAxis, Part, Pass, Range, Reuse, Term,
};
use crate::problem::End;
use std::ops::RangeInclusive;

pub struct Outline {
    /// Each open loop is as long as `count`.
    pub passes: Vec<Pass>,
    pub count: u64,
    /// Whether units can take turns in scratch. The open loop is then the last term of each address there.
    pub can_ring: bool,
    pub ends_segment: bool,
}

/// Gives nothing if these passes cannot share a launch.
pub fn outline(pieces: &Pieces, passes: RangeInclusive<usize>) -> Option<Outline> {
    let is_fused = passes.start() < passes.end();
    let mirrors = |pass| mirrored_end(pieces, pass).is_some();
    let ties =
        |piece: &Piece| passes.clone().any(|pass| pieces.holds(pass, piece) || mirrors(pass) && piece.pass.is_some());
    let mut shared: Vec<_> = pieces.all.iter().copied().filter(|piece| is_fused && !ties(piece)).collect();
    let stride = |piece: &Piece| pieces.work.strides[piece.dim] * piece.resting;
    shared.sort_by_key(|piece| stride(piece).min(step(pieces, *passes.start(), End::Input, piece)));
    let is_whole = is_fused && passes == (0..=pieces.last_pass());
    if is_whole && !pieces.keeps_to_itself(ties) {
        return None;
    }
    let outside =
        |shared: &Piece| pieces.all.iter().filter(|piece| ties(piece)).all(|tied| stride(tied) < stride(shared));
    let can_ring = is_whole && pieces.scratch > 0 && !shared.is_empty() && shared.iter().all(outside);
    let write = |pass| Writer::new(pieces, pass, is_fused.then_some(&shared), can_ring).pass();
    let (ends_segment, passes) = (*passes.end() == pieces.last_pass(), passes.clone().map(write).collect::<Vec<_>>());
    Some(Outline { count: passes[0].loops[passes[0].open_loop], passes, can_ring, ends_segment })
}

/// Whether an end of a pass is that of the segment.
fn is_outer(pieces: &Pieces, pass: usize, end: End) -> bool {
    pass == if end == End::Input { 0 } else { pieces.last_pass() }
}

fn mirrored_end(pieces: &Pieces, pass: usize) -> Option<End> {
    match pieces.segment.spectrum {
        Spectrum::Mirrored(end) if is_outer(pieces, pass, end) => Some(end),
        _ => None,
    }
}

/// How far a piece moves the address at one end of a pass.
fn step(pieces: &Pieces, pass: usize, end: End, piece: &Piece) -> u64 {
    match is_outer(pieces, pass, end) {
        true => pieces.segment.place(end).strides[piece.dim] * pieces.weight(piece, end),
        false => pieces.work.strides[piece.dim] * piece.resting,
    }
}

fn product(pieces: &[Piece]) -> u64 {
    pieces.iter().map(|piece| piece.kept).product()
}

struct Writer<'a> {
    pieces: &'a Pieces<'a>,
    pass: usize,
    parts: Vec<Piece>,
    /// The pieces that each loop counts through, fastest first.
    loops: Vec<Vec<Piece>>,
    open_loop: usize,
    mirrored_end: Option<End>,
    can_ring: bool,
}

impl<'a> Writer<'a> {
    fn new(pieces: &'a Pieces, pass: usize, shared: Option<&Vec<Piece>>, can_ring: bool) -> Self {
        let mirrored_end = mirrored_end(pieces, pass);
        let (mut parts, mut others): (Vec<Piece>, Vec<_>) = pieces.all.iter().partition(|it| pieces.holds(pass, it));
        parts.sort_by_key(|piece| !pieces.transforms(pass, piece));
        others.retain(|piece| shared.is_none_or(|shared| !shared.contains(piece)));
        others.sort_by_key(|piece| (piece.dim, pieces.weight(piece, mirrored_end.unwrap_or(End::Input))));
        // A mirror negates the index along each axis, so that must be one number.
        let together = |a: &Piece, b: &Piece| a.dim == b.dim && mirrored_end.is_some();
        let mut loops: Vec<_> = others.chunk_by(together).map(<[Piece]>::to_vec).chain(shared.cloned()).collect();

        // Columns are neighbours at the end where the parts are not.
        let nearest = pieces.all.iter().min_by_key(|piece| step(pieces, pass, End::Input, piece));
        let end = if nearest.is_some_and(|piece| parts.contains(piece)) { End::Output } else { End::Input };
        loops.sort_by_key(|it| it.first().map_or(u64::MAX, |piece| step(pieces, pass, end, piece)));
        if shared.is_none() && pieces.segment.padded && parts[0].time == 1 && parts.first() == nearest {
            // Neighbouring tiles then want the same row of the filter.
            loops.sort_by_key(|it| it[0].pass.is_some());
        }
        if shared.is_none() && loops.last().is_none_or(|last| last[0].pass.is_some()) {
            loops.push(Vec::new());
        }
        let open_loop = loops.iter().position(|it| Some(it) == shared).unwrap_or(loops.len() - 1);
        Self { pieces, pass, parts, loops, open_loop, mirrored_end, can_ring }
    }

    /// The sum of the pieces' values times their weights, with no division that can be avoided.
    fn form(&self, weight: impl Fn(&Piece) -> Option<u64>) -> Form {
        let whole = |(at, piece)| {
            Some(Term { coordinate: Coordinate::Part(at), divisor: 1, modulus: None, weight: weight(piece)? })
        };
        let mut terms: Vec<_> = self.parts.iter().enumerate().filter_map(whole).collect();
        let mut loops: Vec<_> = self.loops.iter().enumerate().collect();
        loops.sort_by_key(|&(at, _)| at == self.open_loop);
        for (at, pieces) in loops {
            let coordinate = Coordinate::Loop(at);
            for (digit, piece) in pieces.iter().enumerate() {
                let Some(weight) = weight(piece) else { continue };
                let (divisor, modulus) = (product(&pieces[..digit]), (digit + 1 < pieces.len()).then_some(piece.kept));
                let continues = |term: &&mut Term| {
                    let spans = |len| term.divisor * len == divisor && term.weight * len == weight;
                    term.coordinate == coordinate && term.modulus.is_some_and(spans)
                };
                match terms.last_mut().filter(continues) {
                    Some(term) => term.modulus = modulus.map(|len| divisor / term.divisor * len),
                    None => terms.push(Term { coordinate, divisor, modulus, weight }),
                }
            }
        }
        Form(terms)
    }

    /// The index along an axis at one end of the segment.
    fn index(&self, axis: usize, end: End) -> Form {
        self.form(|piece| (piece.dim == axis).then(|| self.pieces.weight(piece, end)))
    }

    fn only(&self, wanted: &Piece) -> Form {
        self.form(|piece| (piece == wanted).then_some(1))
    }

    /// The convolution that a piece is part of, if any.
    fn bluestein(&self, piece: &Piece) -> Option<Bluestein> {
        let segment = self.pieces.segment;
        if segment.padded {
            let [inputs, outputs] = [End::Input, End::Output].map(|end| segment.stored_len(piece.dim, end));
            return Some(Bluestein { len: segment.lens[piece.dim], inputs, outputs });
        }
        let used = |end| if segment.spectrum == Spectrum::Folded(end) { piece.kept } else { piece.len };
        let filter = Bluestein { len: piece.len, inputs: used(End::Input), outputs: used(End::Output) };
        (self.pieces.transforms(self.pass, piece) && rough_part(piece.len, segment.precision) > 1).then_some(filter)
    }

    fn part(&self, piece: &Piece) -> Part {
        let (pieces, padded) = (self.pieces, self.pieces.segment.padded);
        let method = match self.bluestein(piece) {
            _ if !pieces.transforms(self.pass, piece) => Method::Carry,
            _ if pieces.forward_pass(self.pass) < self.pass => Method::Backward,
            Some(filter) if piece.time == 1 => {
                let index = self.form(|it| (padded && it.dim == piece.dim && it != piece).then_some(it.frequency));
                Method::Bluestein { filter, rows: Range { index, len: if padded { piece.frequency } else { 1 } } }
            }
            _ => Method::Forward,
        };
        let index = self.form(|it| (it.dim == piece.dim && it.pass > piece.pass).then_some(it.time));
        Part { len: piece.len, method, rest: Range { index, len: piece.time } }
    }

    fn chirp(&self, end: End) -> Option<(Range, u64)> {
        let (piece, padded) = (self.parts.first()?, self.pieces.segment.padded);
        let filter = self.bluestein(piece).filter(|_| !padded || is_outer(self.pieces, self.pass, end))?;
        let index = if padded { self.index(piece.dim, end) } else { self.only(piece) };
        Some((Range { index, len: if end == End::Input { filter.inputs } else { filter.outputs } }, filter.len))
    }

    fn fold(&self, end: End, place: &Place) -> Fold {
        let halved = self.loops.iter().flatten().find(|piece| piece.kept < piece.len);
        Fold {
            index: Range { index: self.index(0, end), len: self.pieces.segment.lens[0] },
            residue: halved.map(|piece| self.only(piece)).unwrap_or_default(),
            row: self.form(|piece| (piece.dim > 0).then(|| step(self.pieces, self.pass, end, piece))),
            stride: place.strides[0],
        }
    }

    fn access(&self, end: End) -> Access {
        let (pieces, segment) = (self.pieces, self.pieces.segment);
        let is_outer = is_outer(pieces, self.pass, end);
        let place = if is_outer { segment.place(end) } else { &pieces.work };
        let (open, rings) = (&self.loops[self.open_loop], self.can_ring && !is_outer);
        let mut address =
            self.form(|piece| (!rings || !open.contains(piece)).then(|| step(pieces, self.pass, end, piece)));
        if rings {
            let weight = pieces.scratch / product(open);
            address.0.push(Term { coordinate: Coordinate::Loop(self.open_loop), divisor: 1, modulus: None, weight });
        }
        let folds = segment.spectrum == Spectrum::Folded(end);
        let halved = self.parts.iter().find(|piece| piece.kept < piece.len).filter(|_| folds && !is_outer);
        Access {
            buffer: place.buffer,
            storage: place.storage,
            format: place.format,
            offset: place.offset,
            address,
            reuse: Reuse::Unknown,
            outermost: is_outer && segment.outermost[usize::from(end == End::Output)],
            window: halved.map(|piece| Range { index: self.only(piece), len: piece.kept }),
            fold: (folds && is_outer).then(|| self.fold(end, place)),
            chirp: self.chirp(end),
            staged: false,
        }
    }

    fn mirror(&self, end: End) -> Mirror {
        let segment = self.pieces.segment;
        let axis = |&dim: &usize| {
            let low = self.loops.iter().position(|it| it.first().is_some_and(|piece| piece.dim == dim));
            let low_len = low.map_or(1, |at| product(&self.loops[at]));
            MirroredAxis { part: self.parts.iter().position(|piece| piece.dim == dim), low, low_len }
        };
        let axes: Vec<_> = segment.axes.iter().map(axis).collect();
        let halved_loop = axes.iter().max_by_key(|axis| axis.low_len).and_then(|axis| axis.low);
        Mirror { end, axes, pairs: segment.lens[0], stride: segment.place(end).strides[0], halved_loop }
    }

    fn pass(&self) -> Pass {
        let mut parts: Vec<_> = self.parts.iter().map(|piece| self.part(piece)).collect();
        if parts.is_empty() {
            parts.push(Part { len: 1, method: Method::Forward, rest: Range { index: Form::default(), len: 1 } });
        }
        let mirror = self.mirrored_end.map(|end| self.mirror(end));
        let mut loops: Vec<_> = self.loops.iter().map(|pieces| product(pieces)).collect();
        if let Some(at) = mirror.as_ref().and_then(|mirror| mirror.halved_loop) {
            loops[at] = loops[at] / 2 + 1;
        }
        let (load, store) = (self.access(End::Input), self.access(End::Output));
        Pass {
            parts,
            stages: Vec::new(),
            loops,
            open_loop: self.open_loop,
            width: 1,
            lanes: 1,
            cluster: 1,
            lookahead: 0,
            padding: 0,
            load,
            store,
            mirror,
        }
    }
}
