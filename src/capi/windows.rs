//! What a DLL must do for itself, where other systems have a linker flag or a gentler exit.

use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
};

#[link(name = "ntdll")]
unsafe extern "system" {
    safe fn RtlDllShutdownInProgress() -> u8;
}

/// After FreeLibrary, a bake thread may still be running, and plans stay valid for the next LoadLibrary.
pub fn stay_loaded() {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: the address is only looked up.
    unsafe { GetModuleHandleExW(flags, stay_loaded as *const u16, &mut std::ptr::null_mut()) };
}

/// An exiting process kills its other threads before it runs the exit handlers of its DLLs.
pub fn other_threads_are_dead() -> bool {
    RtlDllShutdownInProgress() != 0
}
