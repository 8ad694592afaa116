//! A plan's properties. They advise NVIDIA's compiler, so here they are only checked and kept.

use crate::status::{INVALID_VALUE, NOT_SUPPORTED, Result, refuse};
use crate::types::cufftProperty;

const PATIENT_JIT: cufftProperty = 1;
const MAX_NUM_HOST_THREADS: cufftProperty = 2;

#[derive(Default)]
pub struct Properties([Option<i64>; 2]);

fn index(property: cufftProperty) -> Result<usize> {
    match property {
        PATIENT_JIT => Ok(0),
        MAX_NUM_HOST_THREADS => Ok(1),
        _ => refuse(NOT_SUPPORTED, format!("{property} is no plan property")),
    }
}

impl Properties {
    pub fn get(&self, property: cufftProperty) -> Result<i64> {
        Ok(self.0[index(property)?].unwrap_or(0))
    }

    /// None restores the default.
    pub fn set(&mut self, property: cufftProperty, value: Option<i64>) -> Result<()> {
        if value.is_some_and(|value| value < 0) {
            return refuse(INVALID_VALUE, "a property cannot be negative");
        }
        self.0[index(property)?] = value;
        Ok(())
    }
}
