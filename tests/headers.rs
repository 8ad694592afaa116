//! The committed headers are what cbindgen makes of the sources. `make headers` rewrites them.

use cbindgen::{Builder, Config, ItemType};
use std::fs;

struct Header {
    name: &'static str,
    source: &'static str,
    items: ItemType,
    /// Declarations that Rust cannot express, such as enums in which two names share a value.
    preamble: Option<&'static str>,
}

const fn functions(name: &'static str, source: &'static str, preamble: Option<&'static str>) -> Header {
    Header { name, source, items: ItemType::Functions, preamble }
}

const fn constants(name: &'static str, source: &'static str) -> Header {
    Header { name, source, items: ItemType::Constants, preamble: None }
}

const HEADERS: [Header; 9] = [
    functions("clFFT.h", "clfft/mod.rs", Some("clfft/types.h")),
    constants("clFFT.version.h", "clfft/version.rs"),
    functions("clAmdFft.h", "clamdfft/mod.rs", Some("clamdfft/types.h")),
    constants("clAmdFft.version.h", "clamdfft/version.rs"),
    functions("morphofft/apple/clFFT.h", "apple/mod.rs", Some("apple/types.h")),
    functions("morphofft.h", "native/mod.rs", Some("native/types.h")),
    functions("morphofft/cufft/cufft.h", "../../cufft/src/basic/mod.rs", Some("../../cufft/src/basic/types.h")),
    functions("morphofft/cufft/cufftXt.h", "../../cufft/src/xt/mod.rs", Some("../../cufft/src/xt/types.h")),
    functions(
        "morphofft/cufft/morphofft_cufft.h",
        "../../cufft/src/extensions.rs",
        Some("../../cufft/src/extensions.h"),
    ),
];

fn generate(header: &Header) -> String {
    let mut config = Config::from_file("cbindgen.toml").unwrap();
    config.include_guard = Some(header.name.to_uppercase().replace(['.', '/'], "_"));
    config.export.item_types = vec![header.items.clone()];
    config.after_includes = header.preamble.map(|path| read(&format!("src/capi/{path}")).trim().into());
    let bindings = Builder::new().with_config(config).with_src(format!("src/capi/{}", header.source)).generate();
    let mut text = Vec::new();
    bindings.unwrap().write(&mut text);
    // cbindgen ends its `extern "C"` block with line comments, which C89 does not have.
    let text = String::from_utf8(text).unwrap();
    text.lines().flat_map(|line| [line.split(" //").next().unwrap().trim_end(), "\n"]).collect()
}

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

#[test]
fn committed_headers_match_the_sources() {
    for header in &HEADERS {
        let (path, generated) = (format!("include/{}", header.name), generate(header));
        if std::env::var_os("MORPHOFFT_WRITE_HEADERS").is_some() {
            fs::write(&path, &generated).unwrap();
        }
        assert!(read(&path) == generated, "{path} is out of date: run `make headers`");
    }
}
