//! `morphofft devices`

use crate::advice;
use crate::console::say;
use crate::session::list_devices;
use anyhow::Result;

pub fn run() -> Result<()> {
    let devices = list_devices()?;
    say!("| Number | Device | Type | Compute units | Memory, GiB | Double precision |");
    say!("|--:|---|---|--:|--:|---|");
    for (number, listed) in devices.iter().enumerate() {
        let units = listed.device.max_compute_units()?;
        let memory = listed.device.global_mem_size()? as f64 / f64::from(1 << 30);
        let double = if listed.device.double_fp_config()? == 0 { "no" } else { "yes" };
        say!("| {number} | {listed} | {:?} | {units} | {memory:.1} | {double} |", listed.kind);
    }
    advice::note_if_no_gpu();
    Ok(())
}
