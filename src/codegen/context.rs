//! What all passes of a kernel share: its body, its parameters and its tables.

use super::body::Body;
use super::chirp::LongTable;
use super::index::Index;
use super::scalar::Complex;
use super::tables::{Table, Tables};
use crate::pass::{Launch, Order};
use crate::problem::Problem;
use std::cell::RefCell;

/// What a kernel's argument must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Parameter {
    /// The first or the second buffer of a side.
    Input(usize),
    Output(usize),
    Scratch,
    Tables,
    LongTable(usize),
    Counters,
    LoadData,
    StoreData,
    /// The filter, or the data of a pointwise callback.
    Pointwise,
    /// What the load, the store or the pointwise callback counts from, where a run is part of a larger batch.
    Origin(usize),
    /// A pair of reals: the scale, and 1 forward or -1 backward.
    Factors,
    Number(u64),
}

pub struct Context<'a> {
    pub problem: &'a Problem,
    pub launch: &'a Launch,
    pub body: &'a Body,
    /// Whether queueing the kernel takes longer than running it, and longer with each of its parameters.
    pub is_brief: bool,
    /// Each with its declaration.
    pub parameters: RefCell<Vec<(Parameter, String)>>,
    pub tables: RefCell<Tables>,
    /// The order in which the kernel reads the filter, if it does.
    pub filter_order: RefCell<Option<Order>>,
}

impl<'a> Context<'a> {
    /// Declares a parameter on its first use.
    pub fn parameter<'n>(&self, parameter: Parameter, kind: &str, name: &'n str) -> &'n str {
        let (mut parameters, declaration) = (self.parameters.borrow_mut(), format!("{kind} {name}"));
        if parameters.iter().all(|(_, known)| *known != declaration) {
            parameters.push((parameter, declaration));
        }
        name
    }

    /// A number that the source does not depend on.
    pub fn argument(&self, name: &str, value: u64, max: u64) -> Index<'a> {
        self.body.index(self.parameter(Parameter::Number(value), "ulong", name).into(), max)
    }

    pub fn item(&self) -> Index<'a> {
        self.body.index("ITEM".into(), u64::from(self.launch.threads) - 1)
    }

    /// `base[at]`, written so that neighbouring accesses share a pointer. `kind` is the type of `base`.
    pub fn element(&self, kind: &'static str, base: &str, at: &Index) -> String {
        let (variable, constant) = at.split_constant();
        format!("{}[{constant}]", self.body.pure(kind, format!("({kind}){base} + {variable}")))
    }

    fn table_element(&self, kind: &'static str, entries_per_value: u64, table: Table, at: Index) -> String {
        let mut tables = self.tables.borrow_mut();
        let (parameter, name, start) = match tables.number_of(&table) {
            Some(number) => (Parameter::LongTable(number), format!("long_table{number}"), LongTable::START),
            None => (Parameter::Tables, "tables".into(), tables.start_of(table) * entries_per_value),
        };
        self.element(kind, self.parameter(parameter, "GLOBAL const real2 *restrict", &name), &(at + start))
    }

    pub fn look_up(&self, table: Table, at: Index) -> Complex<'a> {
        self.body.unpack(self.body.pure("real2", self.table_element("GLOBAL const real2 *", 1, table, at)))
    }

    pub fn look_up_index(&self, table: Table, at: Index, max: u64) -> Index<'a> {
        let per_value = self.problem.precision.complex_bytes() / 4;
        self.body.index(self.table_element("GLOBAL const uint *", per_value, table, at), max)
    }
}
