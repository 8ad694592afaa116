"""Checks the FFTs of an unmodified PyTorch, CuPy or JAX against NumPy's in double precision.

It needs an NVIDIA GPU and the framework:

    morphofft run -- python3 capi-tests/frameworks.py torch

It fails unless Morpho FFT's log shows that it made the plans. With --vendor it expects NVIDIA's cuFFT instead,
which checks the test itself.
"""

import argparse
import os
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

# Bounds on the relative L2 error. In half precision NVIDIA's cuFFT also computes in it.
BOUNDS = {"f16": 4e-3, "f32": 2e-6, "f64": 1e-14}
REAL_TYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64}
# Several passes, so that two runs at once would meet in any memory that the plan keeps to itself.
LONG = (64, 65536)
# Cycles for which a stream is held back, so that work queued on another one would overtake it.
DELAY = 100_000_000
RANDOM = np.random.default_rng(1)

# Function, precision, shape of the input, the function's arguments, and the view of the input that is transformed.
CASES = [
    ("fft", "f32", (8, 1024), {}, None),
    ("ifft", "f32", (5, 1001), {}, None),
    ("fft", "f64", (3, 4099), {}, None),
    ("ifft", "f64", (4, 360), {"norm": "ortho"}, None),
    ("fft", "f32", (6, 243, 10), {"axis": 1}, None),
    ("fft", "f32", (7, 512), {}, lambda x: x[:, 1::2]),
    ("ifft", "f64", (127, 12), {}, lambda x: x.T),
    ("rfft", "f32", (9, 2048), {}, None),
    ("rfft", "f32", (4, 1009), {}, None),
    ("rfft", "f64", (225, 14), {"axis": 0}, None),
    ("rfft", "f32", (6, 301), {}, lambda x: x[:, 1:]),
    ("irfft", "f32", (9, 513), {}, None),
    ("irfft", "f64", (3, 51), {"n": 101}, None),
    ("irfft", "f32", (4, 38, 6), {"n": 75, "axis": 1}, None),
    ("fftn", "f32", (20, 33, 17), {}, None),
    ("ifftn", "f64", (3, 48, 70), {"axes": (1, 2)}, lambda x: x[:, ::2, 5:]),
    ("rfftn", "f32", (2, 256, 243), {"axes": (1, 2)}, None),
    ("rfftn", "f64", (15, 16, 18), {}, None),
    ("irfftn", "f32", (12, 21, 16), {"s": (12, 21, 31), "axes": (0, 1, 2)}, None),
    ("irfftn", "f64", (30, 21, 4), {"s": (30, 40), "axes": (0, 1)}, None),
]


def noise(shape, precision="f32", real=False):
    """Random values that the precision holds exactly. Complex halves are kept in singles."""
    parts = RANDOM.uniform(-1, 1, (2, *shape)).astype(REAL_TYPES[precision])
    return parts[0] if real else (parts[0] + 1j * parts[1]).astype("c16" if precision == "f64" else "c8")


def widen(values):
    return values.astype(np.promote_types(values.dtype, np.float64))


def error(result, expected):
    assert result.shape == expected.shape, f"shape {result.shape}, expected {expected.shape}"
    return float(np.linalg.norm(widen(result) - expected) / np.linalg.norm(expected))


def worst_fft_error(runs):
    """Over pairs of an input and the results that were computed from it."""
    errors = []
    for values, results in runs:
        expected = np.fft.fft(widen(values))
        errors += [error(result, expected) for result in results]
    # Unlike Python's max, NumPy's keeps a NaN.
    return np.max(errors)


def check_case(framework, function, precision, shape, arguments, view):
    values = noise(shape, precision, real=function.startswith("r"))
    if function.startswith("ir"):
        # What becomes of a spectrum that no real signal has is undefined.
        forward = getattr(np.fft, function[1:])
        values = forward(getattr(np.fft, function)(widen(values), **arguments), **arguments).astype(values.dtype)
    view = view or (lambda x: x)
    on_device = framework.upload(values)
    result = framework.download(framework.transform(function, view(on_device), arguments))
    assert result.real.dtype == REAL_TYPES[precision], f"the result is {result.dtype}"
    assert np.array_equal(framework.download(on_device), values), "the input was changed"
    return error(result, getattr(np.fft, function)(widen(view(values)), **arguments))


class Torch:
    def __init__(self):
        import torch

        self.torch = torch

    def upload(self, values):
        return self.torch.from_numpy(values).cuda()

    def download(self, tensor):
        self.torch.cuda.synchronize()
        return tensor.resolve_conj().cpu().numpy()

    def transform(self, function, tensor, arguments):
        renamed = {"dim" if name in ("axis", "axes") else name: value for name, value in arguments.items()}
        return getattr(self.torch.fft, function)(tensor, **renamed)

    def on_streams(self, shape, count):
        """The streams share one plan, to which PyTorch gives a new work area for each call."""
        torch = self.torch
        inputs = [noise(shape) for _ in range(count)]
        sources = [self.upload(values) for values in inputs]
        late = [torch.zeros_like(source) for source in sources]
        torch.fft.fft(late[0])
        torch.cuda.synchronize()
        streams = [torch.cuda.Stream() for _ in inputs]
        for stream, source, target in zip(streams, sources, late):
            with torch.cuda.stream(stream):
                torch.cuda._sleep(DELAY)
                target.copy_(source)
        results = [[] for _ in inputs]
        for _ in range(4):
            for stream, tensor, own in zip(streams, late, results):
                with torch.cuda.stream(stream):
                    own.append(torch.fft.fft(tensor))
        return worst_fft_error(zip(inputs, [map(self.download, own) for own in results]))

    def graph(self, shape):
        torch = self.torch
        tensor = self.upload(noise(shape))
        torch.fft.fft(tensor)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            result = torch.fft.fft(tensor)
        runs = []
        for values in [noise(shape), noise(shape)]:
            tensor.copy_(self.upload(values))
            graph.replay()
            runs.append((values, [self.download(result)]))
        return worst_fft_error(runs)

    def half(self, function, shape):
        torch = self.torch
        values = noise(shape, "f16", real=function == "rfft")
        if function == "irfft":
            values.imag[..., [0, -1]] = 0
        tensor = self.upload(values)
        result = getattr(torch.fft, function)(tensor.to(torch.chalf) if tensor.is_complex() else tensor)
        assert result.dtype in (torch.half, torch.chalf), f"the result is {result.dtype}"
        result = result.to(torch.cfloat if result.is_complex() else torch.float)
        return error(self.download(result), getattr(np.fft, function)(widen(values)))

    def checks(self):
        yield "a side stream", "f32", partial(self.on_streams, (8, 1024), 1)
        yield "one plan on two streams at once", "f32", partial(self.on_streams, LONG, 2)
        for shape in [(8, 1024), LONG]:
            yield f"a graph of {shape}, replayed with new data", "f32", partial(self.graph, shape)
        for function, shape in [("fft", (4, 256)), ("rfft", (4, 512)), ("irfft", (4, 65)), ("fftn", (32, 64))]:
            yield f"{function} f16 {shape}", "f16", partial(self.half, function, shape)


class CuPy:
    def __init__(self):
        import cupy
        from cupy.cuda import cufft

        self.cupy, self.cufft = cupy, cufft

    def upload(self, values):
        return self.cupy.asarray(values)

    def download(self, array):
        self.cupy.cuda.Device().synchronize()
        return array.get()

    def transform(self, function, array, arguments):
        return getattr(self.cupy.fft, function)(array, **arguments)

    def plan(self, shape):
        return self.cufft.Plan1d(shape[1], self.cufft.CUFFT_C2C, shape[0])

    def on_streams(self, shape, count):
        """Each stream has its own plan, since CuPy gives a plan one work area for life."""
        cupy = self.cupy
        source = 'extern "C" __global__ void spin(long long n) { for (n += clock64(); clock64() < n;); }'
        spin = cupy.RawKernel(source, "spin")
        inputs = [noise(shape) for _ in range(count)]
        sources = [self.upload(values) for values in inputs]
        late = [cupy.zeros_like(source) for source in sources]
        results = [[cupy.zeros_like(source) for _ in range(4)] for source in sources]
        plans = [self.plan(shape) for _ in inputs]
        for plan, array, own in zip(plans, late, results):
            plan.fft(array, own[0], self.cufft.CUFFT_FORWARD)
        cupy.cuda.Device().synchronize()
        streams = [cupy.cuda.Stream(non_blocking=True) for _ in inputs]
        for stream, plan, source, array, own in zip(streams, plans, sources, late, results):
            with stream:
                spin((1,), (1,), (np.int64(DELAY),))
                array.data.copy_from_device_async(source.data, source.nbytes, stream)
                for result in own:
                    plan.fft(array, result, self.cufft.CUFFT_FORWARD)
        return worst_fft_error(zip(inputs, [map(self.download, own) for own in results]))

    def graph(self, shape):
        """In place, and with no run before the capture."""
        array, plan = self.upload(noise(shape)), self.plan(shape)
        with self.cupy.cuda.Stream(non_blocking=True) as stream:
            stream.begin_capture()
            try:
                plan.fft(array, array, self.cufft.CUFFT_FORWARD)
            finally:
                graph = stream.end_capture()
        runs = []
        for values in [noise(shape), noise(shape)]:
            array.set(values)
            self.cupy.cuda.Device().synchronize()
            graph.launch(stream)
            runs.append((values, [self.download(array)]))
        return worst_fft_error(runs)

    def half(self, function, shape):
        """CuPy has no complex half type, so such arrays are pairs of halves."""
        real = function == "rfft"
        values = noise(shape, "f16", real)
        expected = getattr(np.fft, function)(widen(values))
        batch, length, kept = *shape, expected.shape[1]
        sides = ((length,), 1, length, "e" if real else "E", (kept,), 1, kept, "E")
        plan = self.cufft.XtPlanNd((length,), *sides, batch, "E", order="C", last_axis=-1, last_size=None)
        result = self.cupy.zeros((batch, 2 * kept), np.float16)
        plan.fft(self.upload(values if real else values.view("f4").astype("f2")), result, self.cufft.CUFFT_FORWARD)
        return error(self.download(result).astype("f4").view("c8"), expected)

    def checks(self):
        yield "a side stream", "f32", partial(self.on_streams, (8, 1024), 1)
        yield "two streams at once", "f32", partial(self.on_streams, LONG, 2)
        for shape in [(8, 1024), LONG]:
            yield f"a graph of {shape}, replayed with new data", "f32", partial(self.graph, shape)
        for function, shape in [("fft", (4, 256)), ("rfft", (4, 512))]:
            yield f"{function} f16 {shape}", "f16", partial(self.half, function, shape)


class Jax:
    """It offers no FFT in half precision, and keeps its streams and graphs to itself."""

    def __init__(self):
        import jax

        jax.config.update("jax_enable_x64", True)
        self.jax, self.gpu = jax, jax.devices("gpu")[0]

    def upload(self, values):
        return self.jax.device_put(values, self.gpu)

    def download(self, array):
        return np.asarray(array)

    def transform(self, function, array, arguments):
        return getattr(self.jax.numpy.fft, function)(array, **arguments)

    def compiled(self, shape, threads):
        function = self.jax.jit(self.jax.numpy.fft.fft)
        inputs = [noise(shape) for _ in range(4)]
        with ThreadPoolExecutor(threads) as pool:
            results = pool.map(lambda values: [self.download(function(self.upload(values)))], inputs)
            return worst_fft_error(zip(inputs, results))

    def checks(self):
        yield "a compiled function, rerun with new data", "f32", partial(self.compiled, (8, 4096), 1)
        yield "a compiled function on two threads at once", "f32", partial(self.compiled, LONG, 2)


FRAMEWORKS = {"torch": Torch, "cupy": CuPy, "jax": Jax}


def all_checks(framework):
    for case in CASES:
        function, precision, shape, arguments, view = case
        name = f"{function} {precision} {shape} {arguments or ''}".strip() + (", not contiguous" if view else "")
        yield name, precision, partial(check_case, framework, *case)
    yield from framework.checks()


def say(*words):
    print("@", *words, flush=True)


def work(name, first):
    """Runs the checks from the given one on, and tells `supervise` of each."""
    framework = FRAMEWORKS[name]()
    for index, (title, precision, check) in list(enumerate(all_checks(framework)))[first:]:
        say("begin", title)
        try:
            found = check()
            say("passed" if found <= BOUNDS[precision] else "FAILED", f"error {found:.1e}")
        except Exception:  # noqa: BLE001
            traceback.print_exc()
            say("FAILED", "exception")
            # A fault on the device spoils the whole process. This then raises, and a new one takes over.
            framework.download(framework.upload(noise((1,))))
        if index == 0:
            paths = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
            print("mapped:", *sorted(p for p in paths if any(n in p for n in ("cufft", "nvrtc", "morphofft"))))
    say("end")


def supervise(name, vendor):
    """Reads the workers' reports and the library's log. A crash costs only the check in which it happens."""
    verdicts, plans, ended = [], 0, False
    while not ended:
        first, title = len(verdicts), None
        command = [sys.executable, "-u", __file__, name, "--work-from", str(first)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, env=os.environ | {"MORPHOFFT_LOG": "1"}, **pipes) as worker:
            in_plan = False
            for line in worker.stdout:
                match line.split():
                    case ["@", "begin", *words]:
                        title, plans_before = " ".join(words), plans
                    case ["@", "end"]:
                        ended = True
                    case ["@", verdict, *words]:
                        print(f"{verdict}: {name}: {title}: {' '.join(words)}, {plans - plans_before} new plans")
                        verdicts.append(verdict)
                        title = None
                    case ["morphofft:", *_] if "baked plan" in line:
                        plans += 1
                        in_plan = True
                        continue
                    case [word, *_] if in_plan and word not in ("morphofft:", "mapped:", "Traceback"):
                        continue
                    case _:
                        print(line, end="")
                in_plan = False
        if title or worker.returncode != 0 and (ended or len(verdicts) == first):
            print(f"FAILED: {name}: {title or 'outside any check'}: exit status {worker.returncode}")
            verdicts.append("FAILED")
            ended = not title
    passed = verdicts.count("passed")
    print(f"{name}: {passed} of {len(verdicts)} checks passed, and Morpho FFT baked {plans} plans")
    # No two cases can share a plan.
    if plans > 0 if vendor else plans < len(CASES):
        sys.exit(f"FAILED: {name} did not run on {'cuFFT' if vendor else 'Morpho FFT'} throughout")
    sys.exit(passed < len(verdicts))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("framework", choices=FRAMEWORKS)
    parser.add_argument("--vendor", action="store_true", help="expect NVIDIA's cuFFT")
    parser.add_argument("--work-from", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    if options.work_from is None:
        supervise(options.framework, options.vendor)
    else:
        work(options.framework, options.work_from)
