//! The steps that the getters and setters of clFFT.h and morphofft.h share.

use super::plan::{PLANS, Plan};
use super::settings::Settings;
use super::status::export;
use super::types::*;
use crate::capi::failure::{Result, refuse};
use crate::{Callback, Direction};
use opencl3::error_codes::CL_INVALID_ARG_VALUE;
use std::ffi::{CStr, c_char, c_int};
use std::ops::RangeInclusive;

pub fn get(function: &str, plan: clfftPlanHandle, read: impl FnOnce(Settings) -> Result<()>) -> clfftStatus {
    export(function, || read(PLANS.get(plan)?.visible_settings()))
}

pub fn set(function: &str, plan: clfftPlanHandle, edit: impl FnOnce(&mut Settings) -> Result<()>) -> clfftStatus {
    export(function, || change(plan, edit))
}

/// `edit` works on a copy, so a refusal leaves the plan as it was. Success leaves it unbaked.
pub fn change(plan: clfftPlanHandle, edit: impl FnOnce(&mut Settings) -> Result<()>) -> Result<()> {
    PLANS.replace(plan, |old| {
        let mut settings = old.visible_settings();
        edit(&mut settings)?;
        Ok(Plan::new(plan, old.context.clone(), settings))
    })?;
    Ok(())
}

/// Most ranges start at 0, which no constant has but clFFT accepts.
pub fn checked(what: &str, value: c_int, range: RangeInclusive<c_int>) -> Result<c_int> {
    if range.contains(&value) { Ok(value) } else { refuse(CL_INVALID_ARG_VALUE, format!("{value} is no {what}")) }
}

/// As in clFFT, 0 names the backward scale too.
pub fn scaled_direction(direction: clfftDirection) -> Result<Direction> {
    let is_forward = checked("direction", direction, CLFFT_FORWARD..=CLFFT_BACKWARD)? == CLFFT_FORWARD;
    Ok(if is_forward { Direction::Forward } else { Direction::Backward })
}

pub unsafe fn read_callback(name: *const c_char, source: *const c_char) -> Result<Callback> {
    if name.is_null() || source.is_null() {
        return refuse(CL_INVALID_ARG_VALUE, "a callback needs a name and a source");
    }
    let texts = [name, source].map(|text| unsafe { CStr::from_ptr(text) });
    // Plans and kernels each keep a copy.
    if texts.iter().any(|text| text.count_bytes() > 1 << 20) {
        return refuse(CL_INVALID_ARG_VALUE, "a callback's text exceeds 1 MiB: pass large tables as its data");
    }
    let [name, source] = texts.map(|text| text.to_string_lossy().into_owned());
    Ok(Callback { name, source, local_bytes: 0 })
}
