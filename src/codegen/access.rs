//! Loads from and stores to global memory: storage, callbacks, windows, folding, direction and scale.

use super::body::{ALWAYS, Condition};
use super::callbacks;
use super::columns::Point;
use super::context::{Context, Parameter};
use super::index::{Index, UNBOUNDED};
use super::scalar::{Complex, Real};
use crate::pass::{Access, Buffer, Fold, Reuse, Storage};
use crate::problem::{End, Format};

use std::fmt::Display;

/// One access of a pass.
pub struct Memory<'a> {
    pub context: &'a Context<'a>,
    pub access: &'a Access,
}

/// Where a point is kept.
struct Location<'a> {
    address: Index<'a>,
    exists: Condition,
    conjugated: Condition,
}

impl<'a> Memory<'a> {
    fn buffer(&self, plane: usize) -> &'static str {
        let (parameter, name) = match self.access.buffer {
            Buffer::Side(End::Input) => (Parameter::Input(plane), ["input", "input_im"][plane]),
            Buffer::Side(End::Output) => (Parameter::Output(plane), ["output", "output_im"][plane]),
            Buffer::Scratch => (Parameter::Scratch, "scratch"),
        };
        let kind = if self.access.format.is_native() { "GLOBAL real *" } else { "GLOBAL ushort *" };
        self.context.parameter(parameter, kind, name)
    }

    fn offset(&self) -> Index<'a> {
        match self.access.buffer {
            Buffer::Side(End::Input) => self.context.argument("input_offset", self.access.offset, UNBOUNDED),
            Buffer::Side(End::Output) => self.context.argument("output_offset", self.access.offset, UNBOUNDED),
            Buffer::Scratch => self.context.body.constant(self.access.offset),
        }
    }

    /// The call of the side's callback, if it has one, with these last arguments.
    fn callback(&self, at: &Index<'a>, value: &str) -> Option<String> {
        let Buffer::Side(end) = self.access.buffer else { return None };
        self.context.problem.side(end).callback.as_ref()?;
        let planes = if self.access.storage == Storage::Planar { 0..2 } else { 0..1 };
        let buffers: Vec<_> = planes.map(|plane| self.buffer(plane)).collect();
        Some(callbacks::call(self.context, end, &buffers.join(", "), &at.to_string(), value))
    }

    fn pair_at(&self, at: &Index) -> String {
        let kind = if self.access.format.is_native() { "GLOBAL real2 *" } else { "GLOBAL ushort2 *" };
        self.context.element(kind, self.buffer(0), at)
    }

    fn real_at(&self, plane: usize, at: &Index) -> String {
        let kind = match self.access.reuse {
            _ if !self.access.format.is_native() => "GLOBAL ushort *",
            // A handoff must not be served from a cache that another work-group cannot see.
            Reuse::Handoff => "GLOBAL volatile real *",
            _ => "GLOBAL real *",
        };
        self.context.element(kind, self.buffer(plane), at)
    }

    /// A value that goes `way`, from or to the stored format. `suffix` marks a pair.
    fn converted(&self, way: &str, suffix: &str, value: impl Display) -> String {
        match self.access.format {
            Format::Native => value.to_string(),
            Format::Half => format!("morpho_{way}_half{suffix}({value})"),
            Format::BFloat16 => format!("morpho_{way}_bfloat16{suffix}({value})"),
        }
    }

    /// Starts a load, which gives zero unless `condition` holds.
    fn fetch(&self, address: Index<'a>, condition: Condition) -> Complex<'a> {
        let (body, at) = (self.context.body, address + self.offset());
        let guarded = |kind: &str, load: String| body.guarded(kind, condition, load);
        let real = |plane, at: &Index<'a>| {
            let load = self.callback(at, "").unwrap_or_else(|| self.converted("from", "", self.real_at(plane, at)));
            body.real(guarded("real", load).to_string())
        };
        if condition == Condition::Known(false) {
            return body.zero();
        }
        match (self.access.storage, self.callback(&at, "")) {
            (Storage::Real, _) => Complex { re: real(0, &at), ..body.zero() },
            (Storage::RealPairs { gap }, _) => Complex { re: real(0, &at), im: real(0, &(at.clone() + gap)) },
            (_, Some(call)) => body.unpack(guarded("real2", call)),
            (Storage::Planar, None) => Complex { re: real(0, &at), im: real(1, &at) },
            (Storage::Interleaved, None) => body.unpack(guarded(
                "real2",
                match self.access.reuse {
                    _ if !self.access.format.is_native() => self.converted("from", "_pair", self.pair_at(&at)),
                    Reuse::Unknown => self.pair_at(&at),
                    Reuse::Never => format!("morpho_load_once(&{})", self.pair_at(&at)),
                    Reuse::Handoff | Reuse::Consumed => format!("morpho_load_handoff(&{})", self.pair_at(&at)),
                },
            )),
        }
    }

    fn put(&self, address: Index<'a>, value: Complex<'a>) {
        let (body, at) = (self.context.body, address + self.offset());
        let real = |plane, at: &Index<'a>, value: Real| {
            let call = self.callback(at, &format!(", {value}"));
            body.line(
                call.unwrap_or_else(|| format!("{} = {}", self.real_at(plane, at), self.converted("to", "", value)))
                    + ";",
            );
        };
        match (self.access.storage, self.callback(&at, &format!(", {value}"))) {
            (Storage::Real, _) => real(0, &at, value.re),
            (Storage::RealPairs { gap }, _) => {
                real(0, &at, value.re);
                real(0, &(at + gap), value.im);
            }
            (_, Some(call)) => body.line(call + ";"),
            (Storage::Planar, None) => {
                real(0, &at, value.re);
                real(1, &at, value.im);
            }
            (Storage::Interleaved, None) => body.line(match self.access.reuse {
                Reuse::Never if self.access.format.is_native() => {
                    format!("morpho_store_once(&{}, {value});", self.pair_at(&at))
                }
                _ => format!("{} = {};", self.pair_at(&at), self.converted("to", "_pair", value)),
            }),
        }
    }

    /// The backward transform is the forward one between two conjugations.
    pub fn directed(&self, value: Complex<'a>) -> Complex<'a> {
        match self.context.problem.real_end() {
            _ if !self.access.outermost => value,
            Some(End::Input) => value,
            Some(End::Output) => value.conj(),
            None => Complex { im: value.im * self.real_parameter(Parameter::Sign, "direction"), ..value },
        }
    }

    fn real_parameter(&self, parameter: Parameter, name: &str) -> Real<'a> {
        self.context.body.real(self.context.parameter(parameter, "real", name).into())
    }

    pub fn load_at(&self, address: Index<'a>, condition: Condition) -> Complex<'a> {
        self.directed(self.fetch(address, condition))
    }

    /// A result with the scale and the direction that are due here.
    pub fn finished(&self, mut value: Complex<'a>) -> Complex<'a> {
        if self.access.outermost {
            let scale = self.real_parameter(Parameter::Scale, "scale");
            let factor = self.directed(Complex { re: scale, im: scale });
            value = Complex { re: value.re * factor.re, im: value.im * factor.im };
        }
        value
    }

    pub fn store_at(&self, address: Index<'a>, value: Complex<'a>) {
        self.put(address, self.finished(value));
    }

    /// Whether each point is simply a pair of reals at its address.
    pub fn is_plain(&self) -> bool {
        let Access { buffer, storage, format, window, fold, .. } = self.access;
        let calls_back = matches!(buffer, Buffer::Side(end) if self.context.problem.side(*end).callback.is_some());
        *storage == Storage::Interleaved && format.is_native() && !calls_back && window.is_none() && fold.is_none()
    }

    pub fn hint(&self, function: &str, point: &Point<'a>) {
        let at = point.value(&self.access.address) + self.offset();
        self.context.body.line(format!("{function}(&{});", self.pair_at(&at)));
    }

    /// The reals from a point of plain memory on.
    pub fn vector_at(&self, address: &Index<'a>) -> String {
        format!("*(GLOBAL morpho_unaligned *)&{}", self.pair_at(&(address.clone() + self.offset())))
    }

    fn locate(&self, point: &Point<'a>) -> Location<'a> {
        let body = self.context.body;
        let inside = self.access.window.as_ref().map_or(ALWAYS, |window| point.is_within(window));
        let address = point.value(&self.access.address);
        let Some(Fold { index, residue, row, stride }) = &self.access.fold else {
            return Location { address, exists: inside, conjugated: Condition::Known(false) };
        };
        let bin = point.value(&index.index);
        let (lower, mirrors) = (bin.below(index.len / 2 + 1), body.not(point.value(residue).is_zero()));
        let conjugated = body.both(body.not(lower), mirrors);
        let image = point.value(row) + bin.subtracted_from(index.len) * *stride;
        let exists = body.both(inside, body.either(lower, mirrors));
        Location { address: Index::select(conjugated, image, address), exists, conjugated }
    }

    pub fn load(&self, point: &Point<'a>, condition: Condition) -> Complex<'a> {
        let body = self.context.body;
        let Location { address, exists, conjugated } = self.locate(point);
        let mut value = self.load_at(address, body.both(condition, exists));
        if let Some(Fold { index, .. }) = &self.access.fold {
            // Only the result's real part is kept, so a bin counts for its mirror image too, unless it is its own.
            value.im = Real::select(conjugated, -value.im, value.im);
            let bin = point.value(&index.index);
            let middle = body.both(Condition::Known(index.len % 2 == 0), body.not(bin.below(index.len / 2)));
            value = Complex::select(
                body.either(bin.is_zero(), middle),
                Complex { im: value.im * 0.0, ..value },
                value * 2.0,
            );
        }
        value
    }

    pub fn store(&self, point: &Point<'a>, mut value: Complex<'a>) {
        let Location { address, exists, conjugated } = self.locate(point);
        value.im = Real::select(conjugated, -value.im, value.im);
        self.context.body.when(exists, || self.store_at(address, value));
    }
}
