"""`memstrata layout --block`: every warp of a block, and names that are defined from a thread."""

import json
import random

import pytest


def answer(memstrata, *arguments):
    done = memstrata("layout", "--format", "json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def ways(words):
    return max(sum(word % 32 == bank for word in set(words)) for bank in range(32))


@pytest.mark.parametrize("seed", range(30))
def test_the_worst_warp_and_step_are_found(memstrata, seed):
    chance = random.Random(seed)
    width, height, depth = chance.choice([5, 8, 16, 24, 32, 48]), chance.randint(1, 7), chance.randint(1, 3)
    row, pitch, a, b = chance.choice([16, 24, 48]), chance.randint(48, 66), chance.randint(0, 9), chance.randint(0, 9)
    found = answer(memstrata, "ld4", f"r*{pitch} + tid%{row}*k + threadIdx.y*{a} + threadIdx.z*{b} + lane/16",
                   "--block", f"{width},{height},{depth}", "--set", "k=1..2",
                   "--set", "tid = (threadIdx.z*blockDim.y + threadIdx.y)*blockDim.x + threadIdx.x;",
                   "--set", f"r=tid/{row}")
    threads = list(enumerate((y, z) for z in range(depth) for y in range(height) for _ in range(width)))
    warps = [threads[first:first + 32] for first in range(0, len(threads), 32)]
    costs = {f"warp {number}, k={k}" if len(warps) > 1 else f"k={k}":
             ways([tid // row * pitch + tid % row * k + y * a + z * b + tid % 32 // 16 for tid, (y, z) in warp])
             for number, warp in enumerate(warps) for k in (1, 2)}
    assert (found["warps"], found["positions"]) == (len(warps), len(costs))
    assert (found["cycles"], found["position"]) == (max(costs.values()), max(costs, key=costs.get))


def test_a_conflict_in_a_later_warp_fails_the_gate(memstrata):
    access = ["ld4", "(threadIdx.x/48)*49+threadIdx.x%48", "--max-conflict", 1]
    first, whole = memstrata("layout", *access), memstrata("layout", *access, "--block", 256)
    assert first.returncode == 0 and "Judged warp 0 only" in first.stdout
    assert whole.returncode == 1 and "of 8 positions: warp 1)" in whole.stdout and "warps 0-7" in whole.stdout


def test_a_last_warp_that_is_not_full_is_remarked_on(memstrata):
    done = memstrata("layout", "ld16", "threadIdx.x", "--block", 44, "--max-conflict", 1)
    assert done.returncode == 0 and "Warp 1 is not full" in done.stdout


def test_a_tile_is_fixed_for_every_warp(memstrata):
    found = answer(memstrata, "--tile", "32x32", "--element", "float", "--block", "32,8", "--set", "N=32",
                   "--set", "pitch=N", "--offset", "row*pitch + col",
                   "st4", "tile[threadIdx.y][threadIdx.x]", "ld4", "tile[threadIdx.x][threadIdx.y]")
    assert (found["conflict"], found["positions"], found["padded"]["padding"]) == (32, 32, 1)


def test_a_definition_is_an_int_unless_it_uses_a_long(memstrata):
    assert answer(memstrata, "ld4", "t - 16 < 0", "--set", "t=threadIdx.x")["addresses"] == [4] * 16 + [0] * 16
    far = answer(memstrata, "--global", "ld1", "t", "--set", "t=(long)lane << 30")
    assert far["addresses"][31] == 31 << 30


@pytest.mark.parametrize("value", ["32", "32u", "32;", "32UL", "2*16;"])
def test_a_constant_may_be_pasted_from_c(memstrata, value):
    assert answer(memstrata, "ld4", "lane*N", "--set", f"N={value}")["cycles"] == 32


def test_a_broadcast_is_said_to_be_one(memstrata):
    names = ["--set", "tx=0..31", "--block", "32,8"]
    assert "every lane has the same address" in memstrata("layout", "ld4", "tx*32 + threadIdx.y", *names).stdout
    assert "same address" not in memstrata("layout", "ld4", "threadIdx.x/31", *names).stdout


def test_without_a_block_its_names_can_be_set(memstrata):
    assert answer(memstrata, "ld4", "threadIdx.x*threadIdx.y", "--set", "threadIdx.y=1..4")["cycles"] == 4


@pytest.mark.parametrize("shape", ["16,4", " 16 , 4 ", "16x4", "16 X 4 X 1", "16×4", "16*4", "16 4", "(16, 4, 1)",
                                   "dim3(16,4)", "16,4\r\n"])
def test_shapes_as_people_type_them(memstrata, shape):
    found = answer(memstrata, "ld4", "threadIdx.y*32 + threadIdx.x", "--block", shape)
    assert (found["warps"], found["cycles"]) == (2, 2)


@pytest.mark.parametrize("arguments, cause", [
    (["ld4", "tid*32", "--set", "tid=0..255"], "it names no thread"),
    (["ld4", "tid*32", "--set", "tid=7", "--block", "256"], "it names no thread"),
    (["ld4", "lane", "ld4", "i", "--set", "tid=0..255", "--set", "i=tid*32"], "ld4 'i': it names no thread"),
    (["--global", "ld4", "tid*32", "--set", "tid=0..255"], "it names no thread"),
    (["--tile", "32x32", "--element", "4", "ld4", "tid, 0", "--set", "tid=0..31"], "it names no thread"),
    (["ld4", "tid*32"], "--set tid=threadIdx.x"),
    (["ld4", "threadIdx.y"], "need --block"),
    (["ld4", "i", "--set", "i=tid", "--set", "tid=lane"], "--set i: column 1: unknown name 'tid'"),
    (["ld4", "i", "--set", "i=i + 1"], "unknown name 'i'"),
    (["ld4", "i", "--set", "i=64/(40 - threadIdx.x)", "--block", "64"], "lane 8 (warp 1): i: column 3: division"),
    (["ld4", "lane", "--set", "threadIdx.y=1", "--block", "32"], "threadIdx.y is built in"),
    (["ld4", "threadIdx.x + k", "--set", "k=0..128", "--block", "1024"], "more than 4096 steps"),
    (["ldmatrix.x4", "threadIdx.x", "--block", "48"], "needs whole warps"),
    (["--tile", "32x32", "--element", "4", "ld4", "lane, 0", "--set", "t=lane", "--offset", "row*32 + col + t"],
     "a tile has one layout"),
    *((["ld4", "lane", "--block", shape], "--block takes") for shape in
      ["", "0", "32,0", "32,", "-32", "1,2,3,4", "(32", "32)", "32.0", "0x20", "BLOCK"]),
    *((["ld4", "lane", "--block", shape], "more than 1024") for shape in ["1025", "64,32", "4294967328"]),
    *((["ld4", "lane", "--block", shape], "ambiguous") for shape in ["1,024", "1 024"]),
])
def test_bad_input_gets_its_cause(memstrata, arguments, cause):
    done = memstrata("layout", *arguments, "--max-conflict", 1)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
