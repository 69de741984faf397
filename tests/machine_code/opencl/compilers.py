"""Compiles an OpenCL file for AMD's and Intel's GPUs, and reads the machine code.

Both are read into one vocabulary: "global load 16" is a load of 16 bytes for each lane of a warp,
through every cache. Anything else about it is appended, as in "global load 16 glc"."""

import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Target:
    chip: str
    warp_lanes: int
    block_threads: int

    @property
    def is_intel(self):
        return self.chip.startswith("dg2")

    def macros(self):
        """What kernels/opencl/program.c defines for it."""
        return {"WARP_LANES": self.warp_lanes, "BLOCK_THREADS": self.block_threads, "DEVICE_IS_CPU": 0,
                "DEVICE_IS_NVIDIA": 0}


# Intel's sub-groups have either width.
TARGETS = [Target("gfx90a", 64, 256), Target("gfx942", 64, 256), Target("gfx1100", 32, 256),
           Target("dg2-g10", 32, 1024), Target("dg2-g10", 16, 1024)]


@dataclass
class Instruction:
    text: str
    does: dict  # how many of each operation in the vocabulary
    jumps_to: str = None


@dataclass
class Kernel:
    name: str  # FILE:KERNEL
    target: Target
    code: list = field(default_factory=list, repr=False)
    labels: dict = field(default_factory=dict, repr=False)

    def loops(self):
        """The innermost loops. Blocks may lie in any order, so this follows the jumps."""
        def successors(i):
            each = self.code[i]
            ends = re.match(r"s_branch|s_endpgm|\(W\) +jmpi|.*\bEOT\b", each.text) or i + 1 == len(self.code)
            return ([] if ends else [i + 1]) + ([self.labels[each.jumps_to]] if each.jumps_to else [])

        def reached(start, edges, barred=None):
            seen, todo = {barred}, [start]
            while todo:
                if (i := todo.pop()) not in seen:
                    seen.add(i)
                    todo += edges[i]
            return seen - {barred}

        after = [successors(i) for i in range(len(self.code))]
        before = [[] for _ in self.code]
        for i, others in enumerate(after):
            for other in others:
                before[other].append(i)
        loops = []
        for head in set(self.labels.values()) & reached(0, after):
            outside = reached(0, after, barred=head)
            if ends := [i for i in before[head] if i not in outside and i in reached(head, after)]:
                loops.append({head}.union(*(reached(end, before, barred=head) for end in ends)))
        return [[self.code[i] for i in sorted(loop)] for loop in loops if not any(inner < loop for inner in loops)]


def operations(code):
    return sum((Counter(each.does) for each in code), Counter())


AMD_SPACES = {"global": "global", "flat": "flat", "scratch": "private", "buffer": "private", "ds": "shared",
              "s": "scalar"}
AMD_OTHERS = {r"v_(fma[ca]?k?|mad|mac)_f32": {"fma float": 1}, r"v_pk_fma_f32": {"fma float": 2},
                  r"v_fmac?_f64": {"fma double": 1}, r"v_mad_u64_u32|v_mul_lo_u32": {"multiply uint": 1},
                  r"s_barrier": {"barrier": 1}, r"s_swappc": {"call": 1}, r"buffer_(gl._|wb)?inv": {"invalidate": 1}}


def amd_operations(text):
    opcode = text.split()[0]
    if "::" in text:
        return {"fma float": text.count("v_dual_fma")}
    if re.match(r"image_|buffer_load_format", opcode):
        return {"image load": 1}
    if found := re.match(r"(global|flat|buffer)_atomic|(ds)_(add|inc)", opcode):
        return {f"{AMD_SPACES[found[1] or found[2]]} atomic": 1}
    if found := re.match(rf"({'|'.join(AMD_SPACES)})_(load|read|store|write)(\w+)", opcode):
        space, verb, size = found.groups()
        words, bits = re.search(r"dword(?:x(\d+))?", size), re.search(r"_[biu](\d+)", size)
        width = 4 * int(words[1] or 1) if words else int(bits[1]) // 8 if bits else 1 if "byte" in size else 2
        notes = re.findall(r"\b(?:glc|slc|dlc|sc0|sc1|nt)\b", text) + ["paired"] * bool(re.match("_?2", size))
        return {" ".join([AMD_SPACES[space], "load" if verb in ("load", "read") else "store", str(width), *notes]): 1}
    return next((does for pattern, does in AMD_OTHERS.items() if re.match(pattern, opcode)), {})


def compile_for_amd(source, target, options, folder):
    libraries = Path(os.environ["VENDOR_TOOLS"], "amd/lib/amdgcn/bitcode")
    listing = subprocess.check_output(
        ["clang-19", "-x", "cl", "-target", "amdgcn-amd-amdhsa", f"-mcpu={target.chip}", "-O3", "-S", "-o", "-",
         f"--rocm-device-lib-path={libraries}", "-D__OPENCL_VERSION__=200", "-D__IMAGE_SUPPORT__=1",
         *options, source], text=True, cwd=folder)
    kernels = []
    for name in re.findall(r"\.amdhsa_kernel (\w+)", listing):
        kernels.append(kernel := Kernel(f"{source.stem}:{name}", target))
        for line in re.search(rf"^{name}:.*?$(.*?)^\s+\.section", listing, re.M | re.S)[1].splitlines():
            if label := re.match(r"(\.LBB\w+):", line):
                kernel.labels[label[1]] = len(kernel.code)
            elif re.match(r"[a-z]", text := line.partition(";")[0].strip()):
                jump = re.match(r"s_c?branch\w* (\S+)", text)
                kernel.code.append(Instruction(text, amd_operations(text), jump and jump[1]))
    return kernels


# The oword block reads fetch a kernel's arguments.
INTEL_MESSAGES = {r"atomic.*slm": "shared atomic", "atomic": "global atomic", "sample": "image load",
                  "scratch block read": "private load", "scratch block write": "private store", "barrier": "barrier",
                  "invalidate": "invalidate", "fence|end of thread|oword aligned block read": None}


def intel_operations(text, lanes):
    """An instruction for 8 of the kernel's 32 lanes counts a quarter. One marked (W) serves them all."""
    found = re.match(r"(?:\(\S+\) +)?(\S+) \((\d+)\|", text)
    if not found:
        return {}
    opcode, uniform, message = found[1], text.startswith("(W"), text.partition("; ")[2]
    share = 1 if uniform else int(found[2]) / lanes
    if access := re.match(r"(load|store)\.(ugm|slm)\.d(\d+)(?:u32)?(?:x(\d+))?t?\.a\d+(\.\w\w\.\w\w\b)?", message):
        verb, unit, bits, count, caching = access.groups()
        space = "shared" if unit == "slm" else "scalar" if uniform else "global"
        notes = [] if caching in (None, ".ca.ca", ".wb.wb") else [caching]
        return {" ".join([space, verb, str(int(bits) // 8 * int(count or 1)), *notes]): share}
    if opcode.startswith("send"):
        does = next((name for words, name in INTEL_MESSAGES.items() if re.search(words, message)),
                    f"unknown load or store: {message}")
        return {does: share} if does else {}
    if opcode == "mad" and ">:f " in text and not uniform:
        return {"fma float": share}
    return {"multiply uint": share} if opcode in ("mach", "macl", "madw") and not uniform else {}


def compile_for_intel(source, target, options, folder):
    root = Path(os.environ["VENDOR_TOOLS"], "intel/usr")
    build = ["compile", "-file", source, "-options", " ".join(options), "-output", "binary", "-output_no_suffix"]
    for arguments in (build, ["disasm", "-file", "binary", "-dump", "dump"]):
        subprocess.run([root / "bin/ocloc", *arguments, "-q", "-device", target.chip], cwd=folder, check=True,
                       env=os.environ | {"LD_LIBRARY_PATH": str(root / "lib/x86_64-linux-gnu")})
    kernels = []
    for listing in sorted(folder.glob("dump/*_KernelHeap.asm")):
        name = listing.name.removesuffix("_KernelHeap.asm")
        kernels.append(kernel := Kernel(f"{source.stem}:{name}", target))
        text = listing.read_text()
        # The compiler chooses each kernel's width.
        spans = re.findall(r"^(?!\(W)[^/\n]*?\((\d+)\|M(\d+)\)", text, re.M)
        lanes = max((int(count) + int(first) for count, first in spans), default=1)
        for line in map(str.strip, text.splitlines()):
            if label := re.match(r"(L\d+):", line):
                kernel.labels[label[1]] = len(kernel.code)
            elif line:
                jump = re.search(r"\b(?:goto|jmpi|while)\b.* (L\d+)", line)
                kernel.code.append(Instruction(line, intel_operations(line, lanes), jump and jump[1]))
    return kernels


def compile_kernels(source, target, folder):
    """`source` lies in a tree's kernels/opencl. The compilers write in `folder`."""
    version = "2.0" if source.name == "kernel_pipe.cl" else "1.2"
    options = ["-w", f"-cl-std=CL{version}", f"-I{source.parents[2]}",
               *(f"-D{name}={value}" for name, value in target.macros().items())]
    return (compile_for_intel if target.is_intel else compile_for_amd)(source, target, options, folder)
