//! The kernel between a peer's two transforms, on OpenCL and on CUDA.
#![allow(unsafe_code)]

use super::convolution::{Address, ITEM_BYTES, Multiplication, Workbench};
use super::cuda::{CudaArena, Handle};
use crate::case::Step;
use crate::copy::Launcher;
use crate::session::{Buffer, Session};
use anyhow::{Context, Result};
use morphofft::Precision;
use opencl3::memory::ClMem;
use opencl3::types::cl_mem;
use std::ffi::CString;
use std::ptr::null_mut;

const THREADS: u32 = 256;

impl Multiplication {
    fn lanes(&self) -> u64 {
        ITEM_BYTES as u64 / self.precision.complex_bytes()
    }

    fn opencl_options(&self) -> String {
        let Self { bins, items, scale, .. } = self;
        let (real, item, suffix) =
            if self.precision == Precision::Single { ("float", "float4", "f") } else { ("double", "double2", "") };
        let factor = match self.step {
            Step::Square => "x",
            Step::Correlation => "filter[bin]*(real2)(1,-1)",
            _ => "filter[bin]",
        };
        format!(
            "-Dreal2={real}2 -Ditem={item} -DLANES={} -DBINS={bins}u -DITEMS={items}u -DSCALE={scale:e}{suffix} -DFACTOR={factor}",
            self.lanes()
        )
    }

    /// The same kernel as `multiply.cl`. The driver assembles it, so no toolkit is needed.
    fn ptx(&self) -> String {
        let Self { bins, items, .. } = self;
        let (lanes, bin_bytes) = (self.lanes(), self.precision.complex_bytes());
        let (real, vector, values, scale) = match self.precision {
            Precision::Single => ("f32", "v4", "{x0, x1, x2, x3}", format!("0f{:08x}", (self.scale as f32).to_bits())),
            Precision::Double => ("f64", "v2", "{x0, x1}", format!("0d{:016x}", self.scale.to_bits())),
        };
        let mut text = format!(
            ".version 6.0\n.target sm_50\n.address_size 64
            .visible .entry multiply(.param .u64 spectra, .param .u64 filter) {{
            .reg .pred past; .reg .u32 index, bin; .reg .u64 at, table, place; .reg .{real} x<4>, y<2>, re, im;
            mov.u32 index, %ctaid.x; mov.u32 bin, %tid.x; mad.lo.u32 index, index, {THREADS}, bin;
            setp.ge.u32 past, index, {items}; @past ret;
            ld.param.u64 at, [spectra]; cvta.to.global.u64 at, at; mad.wide.u32 at, index, {ITEM_BYTES}, at;
            ld.param.u64 table, [filter]; cvta.to.global.u64 table, table;
            ld.global.{vector}.{real} {values}, [at];\n"
        );
        for lane in 0..lanes {
            let [x, y] = [0, 1].map(|part| format!("x{}", 2 * lane + part));
            text += &match self.step {
                Step::Square => format!("mov.{real} y0, {x}; mov.{real} y1, {y};\n"),
                _ => format!(
                    "mad.lo.u32 bin, index, {lanes}, {lane}; rem.u32 bin, bin, {bins};
                    mad.wide.u32 place, bin, {bin_bytes}, table; ld.global.nc.v2.{real} {{y0, y1}}, [place];\n"
                ),
            };
            if self.step == Step::Correlation {
                text += &format!("neg.{real} y1, y1;\n");
            }
            text += &format!(
                "mul.{real} re, {y}, y1; neg.{real} re, re; fma.rn.{real} re, {x}, y0, re;
                mul.{real} im, {y}, y0; fma.rn.{real} im, {x}, y1, im;
                mul.{real} {x}, re, {scale}; mul.{real} {y}, im, {scale};\n"
            );
        }
        text + &format!("st.global.{vector}.{real} [at], {values}; ret; }}\n")
    }
}

pub struct OpenClWorkbench<'a> {
    session: &'a Session,
    buffers: Vec<Buffer>,
    kernel: Option<(Launcher<'a>, usize)>,
}

impl<'a> OpenClWorkbench<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, buffers: Vec::new(), kernel: None }
    }
}

impl Workbench for OpenClWorkbench<'_> {
    fn upload(&mut self, bytes: &[u8]) -> Result<Address> {
        let buffer = self.session.upload(bytes)?;
        let address = buffer.get() as Address;
        self.buffers.push(buffer);
        Ok(address)
    }

    fn compile(&mut self, multiplication: &Multiplication, spectra: Address, filter: Address) -> Result<()> {
        let (source, options) = (include_str!("multiply.cl"), multiplication.opencl_options());
        // SAFETY: the buffers are the arena's or this workbench's, and hold all the bins.
        let launcher = unsafe {
            Launcher::new(self.session, "multiply", source, &options, [spectra, filter].map(|it| it as cl_mem))
        }?;
        self.kernel = Some((launcher, multiplication.items.next_multiple_of(THREADS) as usize));
        Ok(())
    }

    fn multiply(&self) -> Result<()> {
        let (launcher, items) = self.kernel.as_ref().context("the kernel was not compiled")?;
        launcher.launch(*items)
    }
}

pub struct CudaWorkbench<'a> {
    arena: &'a CudaArena,
    buffers: Vec<Address>,
    module: Handle,
    function: Handle,
    arguments: [Address; 2],
    blocks: u32,
}

impl<'a> CudaWorkbench<'a> {
    pub fn new(arena: &'a CudaArena) -> Self {
        Self { arena, buffers: Vec::new(), module: null_mut(), function: null_mut(), arguments: [0; 2], blocks: 0 }
    }
}

impl Workbench for CudaWorkbench<'_> {
    fn upload(&mut self, bytes: &[u8]) -> Result<Address> {
        let mut address = 0;
        self.arena.make_current()?;
        // SAFETY: the new buffer is as long as the slice, which has been read when the call returns.
        unsafe {
            self.arena.driver.allocate(&mut address, bytes.len())?;
            self.buffers.push(address);
            self.arena.driver.upload(address, bytes.as_ptr(), bytes.len())?;
        }
        Ok(address)
    }

    fn compile(&mut self, multiplication: &Multiplication, spectra: Address, filter: Address) -> Result<()> {
        (self.arguments, self.blocks) = ([spectra, filter], multiplication.items.div_ceil(THREADS));
        let ptx = CString::new(multiplication.ptx())?;
        self.arena.make_current()?;
        // SAFETY: both texts are C strings, and the results have places to go.
        unsafe {
            self.arena.driver.load_module(&mut self.module, ptx.as_ptr())?;
            self.arena.driver.function(&mut self.function, self.module, c"multiply".as_ptr())
        }
    }

    fn multiply(&self) -> Result<()> {
        let (arguments, stream) = (self.arguments.each_ref().map(std::ptr::from_ref), null_mut());
        // SAFETY: the kernel takes these two pointers, whose buffers hold all the bins.
        unsafe {
            self.arena.driver.launch(
                self.function,
                self.blocks,
                1,
                1,
                THREADS,
                1,
                1,
                0,
                stream,
                arguments.as_ptr(),
                null_mut(),
            )
        }
    }
}

impl Drop for CudaWorkbench<'_> {
    fn drop(&mut self) {
        let driver = &self.arena.driver;
        // SAFETY: the module and the buffers are this workbench's, and are not used again.
        let _ = self.arena.make_current().and_then(|()| unsafe {
            self.buffers.iter().try_for_each(|&buffer| driver.free(buffer))?;
            if self.module.is_null() { Ok(()) } else { driver.unload_module(self.module) }
        });
    }
}
