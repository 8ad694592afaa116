//! A plan in words.

use super::Plan;
use super::recipe::joined;
use crate::End;
use crate::pass::{Access, Buffer, Method, Pass};
use std::fmt::{self, Display};

fn buffer_name(access: &Access) -> &'static str {
    match access.buffer {
        Buffer::Side(End::Input) => "input",
        Buffer::Side(End::Output) => "output",
        Buffer::Scratch => "scratch",
    }
}

fn describe(pass: &Pass) -> String {
    let parts = pass.parts.iter().enumerate().map(|(at, part)| {
        let radices = joined(pass.stages.iter().filter(|stage| stage.part == at).map(|stage| stage.radix), " ");
        let method = match part.method {
            Method::Forward => "",
            Method::Backward => "backward, ",
            Method::Bluestein { .. } => "Bluestein, ",
            Method::Rader => "Rader, ",
            Method::Convolve => "there and back, ",
            Method::Carry => return format!("{} carried", part.len),
        };
        format!("{} points ({method}radices {radices})", part.len)
    });
    let (from, to, columns) = (buffer_name(&pass.load), buffer_name(&pass.store), pass.width * pass.sides());
    let mirror = if pass.mirror.is_some() { ", separating real pairs" } else { "" };
    let cluster = if pass.cluster > 1 { format!(", each on {} work-groups", pass.cluster) } else { String::new() };
    format!("{from} to {to}, tiles of {} x {columns} columns{mirror}{cluster}", joined(parts, " x "))
}

impl Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (launch, number) in self.launches.iter().zip(1..) {
            write!(out, "Launch {number}: {} work-groups of {}", launch.groups, launch.threads)?;
            writeln!(out, "{}", launch.fusion.map_or("", |_| ", with passes that meet in the cache"))?;
            launch.passes.iter().try_for_each(|pass| writeln!(out, "  Pass: {}", describe(pass)))?;
        }
        writeln!(out, "Trips through memory: {}", self.launches.len())?;
        writeln!(out, "Scratch: {} bytes", self.scratch_bytes)?;
        writeln!(out, "Recipe: {}", self.recipe)?;
        writeln!(out, "Predicted: {:.1} microseconds", self.seconds * 1e6)
    }
}
