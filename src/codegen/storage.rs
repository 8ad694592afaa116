//! Reads and writes the element at an address of global memory: planes, formats, callbacks and cache hints.

use super::body::{Condition, Var};
use super::callbacks;
use super::context::{Context, Parameter};
use super::index::{Index, UNBOUNDED};
use super::scalar::{Complex, Real};
use crate::pass::{Access, Buffer, Reuse, Storage};
use crate::problem::{End, Format};
use std::fmt::Display;

#[derive(Clone, Copy)]
pub struct Elements<'a> {
    pub context: &'a Context<'a>,
    pub access: &'a Access,
}

impl<'a> Elements<'a> {
    fn buffer(&self, plane: usize) -> &'static str {
        let (parameter, name) = match self.access.buffer {
            Buffer::Side(End::Input) => (Parameter::Input(plane), ["input", "input_im"][plane]),
            Buffer::Side(End::Output) => (Parameter::Output(plane), ["output", "output_im"][plane]),
            Buffer::Scratch => (Parameter::Scratch, "scratch"),
        };
        let kind = if self.access.format.is_native() { "GLOBAL real *" } else { "GLOBAL ushort *" };
        self.context.parameter(parameter, kind, name)
    }

    fn position(&self, address: Index<'a>) -> Index<'a> {
        address.less(self.access.skipped)
            + match self.access.buffer {
                _ if self.context.is_brief && self.access.offset == 0 => self.context.body.constant(0),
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

    fn format_name(&self) -> &'static str {
        match self.access.format {
            Format::Native => "real",
            Format::Half => "half",
            Format::BFloat16 => "bfloat16",
        }
    }

    /// A value that goes `way`, from or to the stored format. `suffix` marks a pair.
    fn converted(&self, way: &str, suffix: &str, value: impl Display) -> String {
        match self.access.format {
            Format::Native => value.to_string(),
            _ => format!("morpho_{way}_{}{suffix}({value})", self.format_name()),
        }
    }

    fn load_real(&self, plane: usize, at: &Index<'a>, condition: Condition) -> Real<'a> {
        let load = self.callback(at, "").unwrap_or_else(|| self.converted("from", "", self.real_at(plane, at)));
        self.context.body.real(self.context.body.guarded("real", condition, load).to_string())
    }

    fn store_real(&self, plane: usize, at: &Index<'a>, value: Real) {
        let assign = || format!("{} = {}", self.real_at(plane, at), self.converted("to", "", value));
        self.context.body.line(self.callback(at, &format!(", {value}")).unwrap_or_else(assign) + ";");
    }

    /// Like [`Self::fetch`], for one real of a side that has reals.
    pub fn fetch_real(&self, address: Index<'a>, condition: Condition) -> Real<'a> {
        match condition {
            Condition::Known(false) => self.context.body.zero().re,
            _ => self.load_real(0, &self.position(address), condition),
        }
    }

    pub fn put_real(&self, address: Index<'a>, value: Real) {
        self.store_real(0, &self.position(address), value);
    }

    /// Starts a load, which gives zero unless `condition` holds.
    pub fn fetch(&self, address: Index<'a>, condition: Condition) -> Complex<'a> {
        let (body, at) = (self.context.body, self.position(address));
        let guarded = |kind: &str, load: String| body.guarded(kind, condition, load);
        let real = |plane, at: &Index<'a>| self.load_real(plane, at, condition);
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

    pub fn put(&self, address: Index<'a>, value: Complex<'a>) {
        let (body, at) = (self.context.body, self.position(address));
        let real = |plane, at: &Index<'a>, value| self.store_real(plane, at, value);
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

    pub fn calls_back(&self) -> bool {
        matches!(self.access.buffer, Buffer::Side(end) if self.context.problem.side(end).callback.is_some())
    }

    pub fn hint(&self, function: &str, address: Index<'a>) {
        self.context.body.line(format!("{function}(&{});", self.pair_at(&self.position(address))));
    }

    /// The element at an address, in each plane.
    pub fn in_planes(&self, address: &Index<'a>) -> Vec<String> {
        let at = self.position(address.clone());
        match self.access.storage {
            Storage::Planar => vec![self.real_at(0, &at), self.real_at(1, &at)],
            _ => vec![self.pair_at(&at)],
        }
    }

    /// Loads `lanes / 2` neighbouring points as one vector, in which real and imaginary parts alternate.
    pub fn fetch_vector(&self, address: &Index<'a>, lanes: u64, condition: Condition) -> Var {
        let (body, format, starts) = (self.context.body, self.format_name(), self.in_planes(address));
        let count = lanes / starts.len() as u64;
        let loads: Vec<_> =
            starts.iter().map(|start| format!("morpho_load_{format}_vector({count}, {start})")).collect();
        let vector = body.guarded("lanes", condition, format!("(lanes)({})", loads.join(", ")));
        if starts.len() == 1 {
            return vector;
        }
        let order: String = (0..count).map(|at| format!("{at:x}{:x}", at + count)).collect();
        body.pure("lanes", format!("{vector}.s{order}"))
    }

    pub fn put_vector(&self, address: &Index<'a>, lanes: u64, vector: Var) {
        let (format, starts) = (self.format_name(), self.in_planes(address));
        let (count, shares) = if starts.len() == 1 { (lanes, &[""][..]) } else { (lanes / 2, &[".even", ".odd"][..]) };
        for (start, share) in starts.iter().zip(shares) {
            self.context.body.line(format!("morpho_store_{format}_vector({count}, {start}, {vector}{share});"));
        }
    }
}
