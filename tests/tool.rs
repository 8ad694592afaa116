//! The `morphofft` commands, run as a user runs them.

use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

fn run_with(variables: &[(&str, &str)], arguments: &str) -> Output {
    let cache = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_morphofft"));
    command.args(arguments.split(' ')).env("XDG_CACHE_HOME", cache.path()).envs(variables.iter().copied());
    command.output().unwrap()
}

/// Checks the exit status and that each phrase was printed, and returns all that was.
fn assert_outcome(output: Output, success: bool, phrases: &[&str]) -> String {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.success(), success, "{text}");
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}"));
    text
}

fn succeeds(arguments: &str, phrases: &[&str]) -> String {
    assert_outcome(run_with(&[], arguments), true, phrases)
}

fn fails(arguments: &str, phrases: &[&str]) -> String {
    assert_outcome(run_with(&[], arguments), false, phrases)
}

/// Builds a peer's library from `bench/adapter.c` and this source. It lasts as long as the folder.
fn adapter(peer_source: &str, libraries: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let [source, peer] = ["peer.c", "libpeer.so"].map(|name| folder.path().join(name));
    std::fs::write(&source, format!("#include \"adapter.c\"\n{peer_source}")).unwrap();
    let options = ["-shared", "-fPIC", "-Ibench", "-Iinclude", "-DCL_TARGET_OPENCL_VERSION=120", "-o"];
    let status = Command::new("cc").args(options).args([&peer, &source]).args(libraries.split_whitespace()).status();
    assert!(status.unwrap().success());
    (folder, peer)
}

/// Files that cannot be loaded hide the system's OpenCL loader.
fn run_without_opencl(arguments: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    ["libOpenCL.so", "libOpenCL.so.1"].iter().for_each(|name| std::fs::write(folder.path().join(name), "").unwrap());
    run_with(&[("LD_LIBRARY_PATH", folder.path().to_str().unwrap())], arguments)
}

#[test]
fn demo_runs_on_the_first_listed_device() {
    let devices = succeeds("devices", &[]);
    let first = devices.lines().find_map(|line| line.strip_prefix("| 0 | ")?.split(" | ").next()).unwrap();
    succeeds("demo", &[first, "per call", "within the bound"]);
    assert_eq!(
        devices.contains("OpenCL has only the CPU"),
        !devices.contains("| Gpu |") && !devices.contains("| Accelerator |")
    );
}

#[test]
fn a_missing_device_is_explained() {
    fails("demo --device 99", &["`morphofft devices` lists them"]);
    let no_drivers = tempfile::tempdir().unwrap();
    let variables = [("OCL_ICD_VENDORS", no_drivers.path().to_str().unwrap()), ("OCL_ICD_FILENAMES", "")];
    assert_outcome(run_with(&variables, "devices"), false, &["install your GPU's OpenCL driver", "pocl-opencl-icd"]);
    assert_outcome(run_without_opencl("demo"), false, &["No OpenCL loader", "ocl-icd-libopencl1"]);
}

#[test]
fn explain_prints_source_on_request() {
    let explain = run_without_opencl;
    let plan = assert_outcome(
        explain("explain c2c:f32:65536:4 --limits small-gpu"),
        true,
        &["c2c:f32:65536:4", "Pass: input to", "Trips through memory", "Scratch: 0"],
    );
    assert!(!plan.contains("get_group_id"));
    assert_outcome(explain("explain c2c:f32:65536:4 --limits small-gpu --source"), true, &["Launch 2", "get_group_id"]);
    fails("explain c2c:f32", &["KIND:PRECISION:LENGTHS"]);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_morphofft"));
    let output = command.args(["explain", "c2c:f32:64", "--limits=small-gpu"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(141), ""));
}

/// Runs a command with `--json`, and returns what it printed and what it wrote.
fn with_json(arguments: &str, success: bool, phrases: &[&str]) -> (String, Vec<serde_json::Value>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = run_with(&[], &format!("{arguments} --json {}", file.path().display()));
    (assert_outcome(output, success, phrases), json_lines(file.path()))
}

#[test]
fn stress_repeats_a_plan_on_several_queues() {
    succeeds("stress c2c:f32:32768:9:inplace --runs 3 --queues 2 --limits large-gpu", &["All 6 runs were right"]);
    let (_, lines) = with_json("stress c2c:f32:8:planar", false, &["FAILED", "1 of 1 cases failed"]);
    assert!(lines.len() == 1 && lines[0]["right"] == false && lines[0]["fault"].is_string(), "{lines:?}");
}

#[test]
fn check_counts_the_cases_of_all_its_workers() {
    let command = "check c2c:f32:12:3 --lengths-to 1 --jobs 2 --verbose";
    let (_, lines) = with_json(command, true, &["ok c2c:f32:12:3", "3 passed and 0 failed"]);
    assert_eq!(lines.iter().filter(|line| line["right"] == true && line["error"].is_f64()).count(), 3);
}

#[test]
fn check_and_tune_run_other_candidates_of_a_convolution() {
    succeeds("check c2c:f32:64:3:product --candidates 1 --limits small-gpu", &["1 passed"]);
    succeeds("tune c2c:f32:64:3:product --candidates 1 --dry-run", &["| c2c:f32:64:3:product | "]);
}

#[test]
fn check_says_how_to_repeat_a_failure_and_goes_on() {
    let repeat = "morphofft check c2c:f32:1099511627776:1 --limits=small-gpu";
    fails("check c2c:f32:1099511627776 c2c:f32:2 --jobs 1 --limits small-gpu", &[repeat, "1 passed and 1 failed"]);
    fails("check c2c:f32:2 --timeout 0", &["no result after"]);
}

#[test]
fn a_kernel_that_cannot_have_its_work_groups_is_planned_again() {
    let command = "check c2c:f32:1024:64 --limits small-gpu --device portable";
    assert_outcome(run_with(&[("POCL_MAX_WORK_GROUP_SIZE", "8")], command), true, &["1 passed"]);
}

/// A CPU runs work-items one after another, which hides missing barriers. The simulator reports them.
/// Its compiler also stands in for the strict ones, to which others' warnings are errors.
#[test]
fn oclgrind_finds_no_race_stray_access_or_warning() {
    let cases = "c2c:f32:1024 c2c:f32:4096:2:inplace c2c:f64:67:5 r2c:f32:30x12:3:inplace c2r:f32:75:7:planar:callbacks \
         r2c:f32:18:3:half-in:bfloat16-out r2r:f32:24x6:2:product:in=20x5 r2r:f32:12x5:dct2xdst4";
    let mut command = Command::new("oclgrind");
    command.args([
        "--data-races",
        "--check-api",
        "--build-options",
        "-Werror",
        env!("CARGO_BIN_EXE_morphofft"),
        "check",
        "--limits=small-gpu",
    ]);
    let output = command.args(cases.split(' ')).output().expect("the tests need oclgrind");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_outcome(output, true, &["Device: Oclgrind", "8 passed"]);
}

#[test]
fn check_samples_a_long_transform_or_says_that_it_cannot() {
    succeeds("check --huge=65536", &["65536 points passed"]);
    succeeds("check --huge=1099511627776", &["NOT CHECKED"]);
}

#[test]
fn bench_compares_with_clfft_which_refuses_a_prime() {
    let phrases = ["libclFFT.so.2, version 2.12.2", "Worst row", "Median plan time: Morpho"];
    let table = succeeds("bench r2c:f32:16:64 c2c:f32:17:64 --backward --in-place --against libclFFT.so.2", &phrases);
    let row = |case| table.lines().find(|line| line.starts_with(case)).unwrap();
    assert!(!row("| c2r:f32:16:64:inplace |").contains("refused"), "{table}");
    assert_eq!(row("| c2c:f32:17:64:inplace:backward |").matches("refused").count(), 1, "{table}");
    assert!(!table.contains("WRONG") && !table.contains("a build of Morpho"), "{table}");
}

#[test]
fn bench_sums_up_each_interface_and_names_what_one_cannot_express() {
    let phrases = ["| Morpho clfft: geometric mean", "| Morpho apple: geometric mean", "Morpho apple's time in copies"];
    let command = "bench c2c:f32:8x4:3 r2c:f32:16:64 --interface clfft --interface apple --against libclFFT.so.2";
    let table = succeeds(command, &phrases);
    assert_eq!(table.matches("| n/a |").count(), 1, "{table}");
    let rows_counted = table.lines().filter_map(|line| line.strip_prefix("| All rows | ")?.split(' ').nth(1));
    assert!(rows_counted.eq(["(2)", "(1)"]), "{table}");
    fails("bench c2c:f64:8 --interface apple", &["cannot express them: c2c:f64:8:1", "no case is left"]);
}

#[test]
fn bench_composes_a_peers_convolution_and_times_a_cosine_transform_alone() {
    let command = "bench r2r:f32:16:64:product r2r:f32:16:64:dct2 --against libclFFT.so.2";
    let table = succeeds(command, &["| r2r:f32:16:64:product | ", "| Convolutions | "]);
    assert_eq!(table.matches("| n/a |").count(), 1, "{table}");
    assert!(!table.contains("WRONG") && !table.contains("refused"), "{table}");
}

#[test]
fn fftws_adapter_is_right_whichever_of_its_buffers_is_older() {
    let (_folder, peer) = adapter("#include \"fftw.c\"", "-lfftw3_threads -lfftw3f_threads -lfftw3 -lfftw3f -lOpenCL");
    let command = format!("bench r2r:f32:16:64:product c2c:f32:16:64:inplace --against {}", peer.display());
    let (table, lines) = with_json(&command, true, &[]);
    assert_eq!([1, 2].map(|row| lines[row]["peers"][0]["outcome"].as_str()), [Some("right"); 2], "{table}");
}

#[test]
fn corners_are_timed_through_every_interface_that_takes_them_and_ranked() {
    let command = "bench --corners c2c:f32:4:16:planar c2r:f32:4:16:batch-innermost:load r2r:f32:4:16:dct2:half";
    let (table, lines) = with_json(&format!("{command} --worst 1 --against libclFFT.so.2"), true, &["| Most copies"]);
    let through = |row: usize| {
        let cells = lines[row]["ours"].as_array().unwrap().iter().filter(|cell| cell["outcome"] == "right");
        Vec::from_iter(cells.map(|cell| &cell["library"].as_str().unwrap()["Morpho ".len()..])).join(" ")
    };
    assert_eq!([1, 2, 3].map(through), ["clfft clamdfft apple native rust", "clfft native", "native rust"]);
    assert_eq!([1, 2].map(|row| lines[row]["peers"][0]["outcome"].as_str()), [Some("right"); 2], "{table}");
    assert_eq!(table.split_once("| Worst ratios").unwrap().1.matches("\n| c2").count(), 1, "{table}");
}

#[test]
fn a_peer_that_crashes_costs_only_its_own_cell() {
    const PEER: &str = "
        void peer_version(cl_uint version[3]) {}
        struct peer_plan *peer_create(const struct job *job, cl_command_queue queue) {
            if (job->batch == 3) _Exit(7);
            return (struct peer_plan *)job;
        }
        bool peer_enqueue(struct peer_plan *plan, cl_command_queue queue, cl_mem from, cl_mem to) { return true; }
        size_t peer_scratch_bytes(const struct peer_plan *plan) { return 0; }
        void peer_destroy(struct peer_plan *plan) {}";
    let (_folder, peer) = adapter(PEER, "");
    for mode in ["", " --precompile"] {
        let command = format!("bench c2c:f32:2:3 c2c:f32:2:2 --against {}{mode}", peer.display());
        let (_, lines) = with_json(&command, true, &["FAILED", "WRONG"]);
        let outcomes = [1, 2].map(|row| ["ours", "peers"].map(|side| lines[row][side][0]["outcome"].as_str().unwrap()));
        assert_eq!(outcomes, [["right", "failed"], ["right", "wrong"]]);
    }
}

#[test]
fn saved_results_give_their_tables_and_a_chart_without_a_device() {
    let folder = tempfile::tempdir().unwrap();
    let [results, chart] = ["results", "chart.svg"].map(|name| folder.path().join(name));
    let cell = |name, seconds| serde_json::json!([{ "library": name, "outcome": "right", "seconds": seconds, "plan_seconds": 0, "error": 1 }]);
    let mut lines = vec![serde_json::json!({
        "mode": "device", "device": "Some GPU (its driver)",
        "ours": [{ "name": "Morpho", "details": "" }], "peers": [{ "name": "Rival", "details": "" }]
    })];
    lines.extend(["c2c:f32:512:2048", "c2c:f32:1024:1024", "c2c:f32:1009:1039"].map(|case| {
        serde_json::json!({ "case": case, "copy_seconds": 1e-5, "ours": cell("Morpho", 2e-5), "peers": cell("Rival", 6e-5) })
    }));
    std::fs::write(&results, Vec::from_iter(lines.iter().map(ToString::to_string)).join("\n")).unwrap();
    let command = format!("bench --from {} --chart {}", results.display(), chart.display());
    assert_outcome(run_without_opencl(&command), true, &["| All rows | 3.00 (3) |"]);
    let picture = std::fs::read_to_string(&chart).unwrap();
    for words in ["8 MiB, Some GPU", "Rival", "a plain copy", "\n1K\n", "\n1009\n", "\n1500\n", "</svg>"] {
        assert!(picture.contains(words), "`{words}` is not in:\n{picture}");
    }
    fails("bench --from Cargo.toml", &["reading Cargo.toml"]);
    fails(&command.replace(".svg", ".png"), &["must end in .svg"]);
}

#[test]
fn commands_that_need_the_installed_libraries_say_so() {
    fails("run -- true", &["make install PREFIX="]);
    fails("bench c2c:f32:8 --interface cufft-opencl", &["make install PREFIX="]);
}

#[test]
fn bench_refuses_what_it_cannot_time() {
    fails("bench c2c:f32:8 --against /no/such/library.so", &["cannot load /no/such/library.so"]);
    fails("bench c2c:f32:8 --against libm.so.6", &["neither clFFT's nor cuFFT's interface"]);
    fails("bench c2c:f32:8:own-scratch", &["cannot be timed"]);
    fails("bench c2c:f32:1099511627776", &["exceeds the device's largest buffer"]);
}

fn json_lines(file: &std::path::Path) -> Vec<serde_json::Value> {
    std::fs::read_to_string(file).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn tune_logs_each_candidate_and_stores_the_fastest() {
    let folder = tempfile::tempdir().unwrap();
    let [tuning, log] = ["tuning.json", "log"].map(|name| folder.path().join(name));
    let variables = [("MORPHOFFT_TUNING", tuning.to_str().unwrap())];
    let command = format!("tune c2c:f32:64:4 --candidates 1 --sample 1 --json {}", log.display());
    assert_outcome(run_with(&variables, &command), true, &["| c2c:f32:64:4 | ", "The winners are in"]);
    let lines = json_lines(&log);
    assert_eq!(Vec::from_iter(lines.iter().map(|line| line["default"] == true)), [true, false]);
    assert!(lines.iter().all(|line| line["right"] == true && line["predicted"].as_f64() > Some(0.0)));
    let fastest = lines.iter().min_by_key(|line| line["measured"].as_f64().unwrap().to_bits()).unwrap();
    let mut stored = json_lines(&tuning).remove(0);
    let entry = &mut stored["devices"].as_object_mut().unwrap().values_mut().next().unwrap()[0];
    assert_eq!(entry["recipe"], fastest["recipe"]);

    // Whichever won, a stored recipe that is not the default shows in the plan that the library logs.
    entry["recipe"] = lines[1]["recipe"].clone();
    std::fs::write(&tuning, stored.to_string()).unwrap();
    let baked_plan = |command| {
        let output = run_with(&[variables[0], ("MORPHOFFT_LOG", "1")], command);
        let log = String::from_utf8(output.stderr.clone()).unwrap();
        assert_outcome(output, true, &["baked plan"]);
        log
    };
    assert_ne!(baked_plan("bench c2c:f32:64:4 --tuned"), baked_plan("bench c2c:f32:64:4"));
}

#[test]
fn tune_reports_a_failing_recipe_and_goes_on() {
    use morphofft::{Layout::Interleaved, Limits, Plan, Precision, Problem};
    let folder = tempfile::tempdir().unwrap();
    let [tuning, recipes, log] = ["tuning.json", "recipes", "log"].map(|name| folder.path().join(name));
    let longer = Problem::dense(Precision::Single, Interleaved, Interleaved, &[1 << 20], 1);
    let misfit = Plan::new(&longer, &Limits::SMALL_GPU, false).unwrap().recipe().clone();
    std::fs::write(&recipes, serde_json::json!({ "case": "c2r:f64:9:5:inplace", "recipe": misfit }).to_string())
        .unwrap();
    let command = format!("tune --dry-run --no-reference --recipes {} --log {}", recipes.display(), log.display());
    let output = run_with(&[("MORPHOFFT_TUNING", tuning.to_str().unwrap())], &command);
    assert_outcome(output, false, &["FAILED c2r:f64:9:5:inplace", "| c2r:f64:9:5:inplace | ", "1 of 2 candidates"]);
    assert_eq!(Vec::from_iter(json_lines(&log).iter().map(|line| line["right"] == true)), [false, true]);
    assert!(!tuning.exists());
}
