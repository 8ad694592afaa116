//! The `morphofft` commands, run as a user runs them.

use std::process::{Command, Output};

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

const NO_LOADER: [(&str, &str); 1] = [("OPENCL_DYLIB_PATH", "/no/such/loader")];

#[test]
fn demo_runs_on_the_first_listed_device() {
    let devices = succeeds("devices", &[]);
    let first = devices.lines().find_map(|line| line.strip_prefix("| 0 | ")?.split(" | ").next()).unwrap();
    succeeds("demo", &[first, "per call", "within the bound"]);
}

#[test]
fn a_missing_device_is_explained() {
    fails("demo --device 99", &["`morphofft devices` lists them"]);
    let no_drivers = tempfile::tempdir().unwrap();
    let variables = [("OCL_ICD_VENDORS", no_drivers.path().to_str().unwrap()), ("OCL_ICD_FILENAMES", "")];
    assert_outcome(run_with(&variables, "devices"), false, &["install your GPU's OpenCL driver"]);
}

#[test]
fn explain_prints_source_on_request() {
    let explain = |arguments| run_with(&NO_LOADER, arguments);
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
fn stress_repeats_a_plan_on_several_queues() {
    succeeds("stress c2c:f32:32768:9:inplace --runs 3 --queues 2 --limits large-gpu", &["All 6 runs were right"]);
    fails("stress c2c:f32:8:planar", &["FAILED", "1 of 1 cases failed"]);
}

#[test]
fn check_counts_the_cases_of_all_its_workers() {
    succeeds("check c2c:f32:12:3 --lengths-to 1 --jobs 2 --verbose", &["ok c2c:f32:12:3", "3 passed and 0 failed"]);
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
    let command = format!("tune c2c:f32:64:4 --candidates 1 --sample 1 --log {}", log.display());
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
