//! Opens Morpho FFT's interfaces and its peers. All that use one kind of memory share their buffers.

use super::apple::Apple;
use super::clfft::ClFft;
use super::cuda::CudaArena;
use super::cufft::CuFft;
use super::interface::Interface;
use super::library::{Libraries, Library, Shared};
use super::native::Native;
use super::rust::Rust;
use crate::arena::OpenClArena;
use crate::installed;
use crate::workload::Signals;
use anyhow::{Result, bail};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

pub struct Loader<'a> {
    opencl: &'a OpenClArena<'a>,
    cuda: OnceCell<CudaArena>,
    signals: &'a Signals,
}

impl<'a> Loader<'a> {
    pub fn new(opencl: &'a OpenClArena, signals: &'a Signals) -> Self {
        Self { opencl, cuda: OnceCell::new(), signals }
    }

    /// Call it before [`Self::ours`], or the system's loader could answer a vendor's soname with our library.
    pub fn peers(&self, paths: &[PathBuf]) -> Result<Libraries<'_>> {
        paths.iter().map(|path| self.peer(path)).collect()
    }

    pub fn ours(&self, interface: Interface, name: String) -> Result<Box<dyn Library + '_>> {
        let cufft = || Shared::open(installed::library(installed::CUFFT)?.as_os_str());
        Ok(match interface {
            Interface::Native => Box::new(Native::new(name, self.opencl)?),
            Interface::Clfft => Box::new(ClFft::ours(name, self.opencl)?),
            Interface::Clamdfft => Box::new(ClFft::by_old_names(name, self.opencl)?),
            Interface::Rust => Box::new(Rust::new(name, self.opencl)?),
            Interface::Cufft => Box::new(CuFft::on_cuda(cufft()?, name, self.cuda()?)?),
            Interface::CufftOpencl => Box::new(CuFft::on_opencl(cufft()?, name, self.opencl)?),
            Interface::Apple => Box::new(Apple::ours(name, self.opencl)?),
        })
    }

    fn peer(&self, path: &Path) -> Result<Box<dyn Library + '_>> {
        let shared = Shared::open(path.as_os_str())?;
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let name = file.trim_start_matches("lib").split('.').next().unwrap_or_default().to_owned();
        if shared.has("clfftEnqueueTransform") {
            Ok(Box::new(ClFft::peer(shared, name, self.opencl)?))
        } else if shared.has("cufftExecC2C") {
            Ok(Box::new(CuFft::peer(shared, name, self.cuda()?)?))
        } else {
            bail!("{} has neither clFFT's nor cuFFT's interface", path.display())
        }
    }

    fn cuda(&self) -> Result<&CudaArena> {
        if let Some(arena) = self.cuda.get() {
            return Ok(arena);
        }
        let arena = CudaArena::new(&self.opencl.session.listed, self.signals)?;
        Ok(self.cuda.get_or_init(|| arena))
    }
}
