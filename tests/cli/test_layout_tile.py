"""`memstrata layout --tile`: the search for a layout, and the ways in which it is printed."""

import json
import random
import re

import pytest

GEMM = ["--tile", "64x64", "--element", "half", "st16", "lane/8, lane%8*8",
        "ldmatrix.x4", "lane%16, lane/16*8"]


def search(memstrata, *arguments):
    done = memstrata("layout", "--format", "json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def cute_offset(text, row, col):
    """A CuTe layout by its definition: the bits under a mask are shifted right and XORed in."""
    offset = row * int(re.search(r"Stride<Int<(\d+)>,_1>", text)[1]) + col
    swizzle = re.search(r"Swizzle<(\d+),(\d+),(\d+)>", text)
    bits, base, shift = map(int, swizzle.groups()) if swizzle else (0, 0, 0)
    assert shift >= bits
    return offset ^ ((offset & (((1 << bits) - 1) << (base + shift))) >> shift)


def test_a_gemm_tile_needs_no_padding(memstrata):
    answer = search(memstrata, *GEMM)
    assert (answer["cycles"], answer["ideal"], answer["instruction"]) == (32, 4, "ldmatrix.x4")
    best, padded = answer["best"], answer["padded"]
    assert (best["conflict"], best["padding"], best["swizzle"], best["bytes"]) == (1, 0, [3, 3, 3], 8192)
    assert (padded["conflict"], padded["padding"], padded["swizzle"]) == (1, 8, None)
    text = memstrata("layout", *GEMM).stdout
    for line in ["The fix: no padding, Swizzle<3,3,3>", "tile[row*64 + (col ^ ((row & 7) << 3))]",
                 "CU_TENSOR_MAP_SWIZZLE_128B", "pad each row by 8 elements, 9216 bytes"]:
        assert line in text


@pytest.mark.parametrize("shape, element, accesses, swizzle, padding", [
    ("32x32", "float", ["st4", "0, lane", "ld4", "lane, 0"], [5, 0, 5], 1),
    ("32x32", "double", ["st8", "[0][lane]", "ld8", "tile[lane][0];"], [4, 0, 5], 1),
    ("128x32", "bf16", ["st16", "lane/4, lane%4*8", "ldmatrix.x2", "[lane, 0]"], [2, 3, 3], None),
    ("64x128", "fp8", ["st16", "lane/8, lane%8*16", "ld4", "lane/4, lane%4*4"], [3, 4, 3], 16),
    ("64x192", "2", ["ldmatrix.x4.trans", "lane%16, lane/16*8"], [3, 3, 3], 8),
    ("32 X 128", "1", ["ld1", "lane, k", "--set", "k=0..127"], [5, 2, 5], 4),
])
def test_known_fixes(memstrata, shape, element, accesses, swizzle, padding):
    answer = search(memstrata, "--tile", shape, "--element", element, *accesses)
    assert answer["conflict"] > 1
    assert (answer["best"]["conflict"], answer["best"]["swizzle"]) == (1, swizzle)
    assert (answer["padded"]["padding"] if answer["padded"]["conflict"] == 1 else None) == padding


def random_tile(chance):
    """A tile, and accesses that each cover a block of `height` rows and `across` vectors."""
    element = chance.choice([1, 2, 4, 8])
    rows, columns = chance.choice([32, 64]), chance.choice([32, 48, 64, 96, 128, 160, 256]) // element
    accesses = []
    for _ in range(chance.randint(1, 3)):
        width = chance.choice([width for width in (1, 2, 4, 8, 16) if width >= element])
        vector = width // element
        across = chance.choice([count for count in (1, 2, 4, 8) if count * vector <= columns])
        accesses.append((chance.choice(["ld", "st"]), width, 32 // across, across, vector))
    return rows, columns, element, accesses


def ways(addresses, width):
    """The worst conflict of a request in which no two lanes share an address."""
    lanes = min(32, 128 // width)
    groups = [{address // 4 for address in addresses[first:first + lanes]} for first in range(0, 32, lanes)]
    return max(sum(word % 32 == other % 32 for other in group) for group in groups for word in group)


@pytest.mark.parametrize("seed", range(24))
def test_a_printed_layout_is_one_map_and_does_what_is_claimed(memstrata, seed):
    rows, columns, element, accesses = random_tile(random.Random(seed))
    arguments = ["--tile", f"{rows}x{columns}", "--element", element]
    for kind, width, _, across, vector in accesses:
        arguments += [f"{kind}{width}", f"lane/{across}, lane%{across}*{vector}"]
    answer = search(memstrata, *arguments)
    for found in answer["best"], answer["padded"]:
        in_c = eval("lambda row, col: " + found["c"])
        offsets = [[in_c(row, col) for col in range(columns)] for row in range(rows)]
        assert offsets[:33] == [[cute_offset(found["cute"], row, col) for col in range(columns)]
                                for row in range(min(rows, 33))]
        places = {offset for row in offsets for offset in row}
        assert len(places) == rows * columns and (max(places) + 1) * element <= found["bytes"]
        for (_, width, height, across, vector), claim in zip(accesses, found["accesses"]):
            blocks = [[offsets[top + lane // across][left + lane % across * vector:][:vector]
                       for lane in range(32)]
                      for top in range(0, rows, height)
                      for left in range(0, columns - across * vector + 1, across * vector)]
            assert claim["positions"] == len(blocks)
            assert all(piece[0] % vector == 0 and piece == list(range(piece[0], piece[0] + vector))
                       for block in blocks for piece in block)
            worst = max(ways([piece[0] * element for piece in block], width) for block in blocks)
            assert (claim["conflict"] == 1) == (worst == 1)
    again = search(memstrata, *arguments, "--offset", answer["best"]["c"])
    assert again["accesses"] == answer["best"]["accesses"]


def test_cutes_cosize_holds_every_offset(memstrata):
    """CuTe's cosize is the last unswizzled offset plus one, whatever the swizzle."""
    chance = random.Random(1)
    widened = 0
    for _ in range(40):
        rows, columns, across = chance.choice([16, 24, 64]), 8 * chance.randint(4, 24), chance.choice([2, 4])
        answer = search(memstrata, "--tile", f"{rows}x{columns}", "--element", "half", "ldmatrix.x4",
                        "lane%16, lane/16*8", "st16", f"lane/{across}, lane%{across}*8")
        assert answer["best"]["conflict"] == 1
        for found in answer, answer["best"], answer["padded"]:
            height, width, pitch = map(int, re.findall(r"Int<(\d+)>", found["cute"]))
            last_row = [cute_offset(found["cute"], rows - 1, col) for col in range(width)]
            assert height == rows and max(last_row) < (rows - 1) * pitch + width <= found["bytes"] / 2
            assert width == (columns if max(last_row[:columns]) < (rows - 1) * pitch + columns else pitch)
            widened += width > columns
    assert 0 < widened < 40


def test_the_text_says_why_a_cute_shape_is_wider_than_the_tile(memstrata):
    text = memstrata("layout", "--tile", "64x80", "--element", "half", "st16", "lane/4, lane%4*8",
                     "ldmatrix.x4", "lane%16, lane/16*8").stdout
    assert "Shape<Int<64>,Int<96>>, Stride<Int<96>,_1>" in text and text.count("Use columns 0-79") == 1


def test_a_conflict_away_from_the_typed_position_counts(memstrata):
    answer = search(memstrata, *GEMM, "--offset", "row*64 + (col ^ (row < 48 ? row%8*8 : 0))")
    assert (answer["cycles"], answer["position"]) == (32, "row+48, column+0")


def test_max_conflict_judges_the_tile_as_it_is(memstrata):
    assert memstrata("layout", *GEMM, "--max-conflict", 1).returncode == 1
    padded = memstrata("layout", *GEMM, "--max-conflict", 1, "--offset", "row*(N + 8) + col", "--set", "N=64")
    assert padded.returncode == 0 and "As fast, and smaller: no padding" in padded.stdout
    swizzled = memstrata("layout", *GEMM, "--max-conflict", 1, "--offset", "row*64 + (col ^ row%8*8)")
    assert swizzled.returncode == 0 and "needs no fix" in swizzled.stdout


@pytest.mark.parametrize("offset, cause", [
    ("row*65 + col", "row 1, column 0 is misaligned"),
    ("row*64 + (col ^ row)", "row 1, column 0 is not stored in one piece"),
])
def test_a_layout_that_breaks_a_vector_fails_and_is_fixed(memstrata, offset, cause):
    done = memstrata("layout", *GEMM, "--offset", offset, "--max-conflict", 32)
    assert done.returncode == 1 and cause in done.stdout and "The fix: no padding" in done.stdout


def test_odd_rows_are_padded_until_vectors_are_aligned(memstrata):
    answer = search(memstrata, "--tile", "32x33", "--element", "float", "ld16", "lane, 0")
    assert "misaligned" in answer["verdict"] and "cycles" not in answer
    assert (answer["best"]["padding"], answer["best"]["conflict"]) == (3, 1)


def test_it_says_when_no_layout_is_free_of_conflicts(memstrata):
    arguments = ["--tile", "32x32", "--element", "float", "st16", "lane/8, lane%8*4", "ld4", "lane, 0"]
    assert search(memstrata, *arguments)["best"]["conflict"] == 4
    text = memstrata("layout", *arguments).stdout
    assert "No padding or swizzle removes every conflict" in text and "The fix" not in text


@pytest.mark.parametrize("arguments, cause", [
    (["ld16", "lane, 4"], "lane 0: column 4 is misaligned"),
    (["ld4", "lane*k, 0", "--set", "k=1..3"], "lane 22 (k=3): row 66, column 0 is outside the 64 x 64 tile"),
    (["ld16", "lane, 56", "--tile", "64x60"], "pass the end of the row"),
    (["ld1", "lane, 0"], "less than one element"),
    (["ld4", "lane"], "column 5: expected ',' and the column"),
    (["ld4", "[lane][0][0]"], "column 10: expected the end"),
    (["ld4", "lane, 0", "--tile", "64"], "ROWSxCOLUMNS"),
    (["ld4", "lane, 0", "--tile", "0x64"], "ROWSxCOLUMNS"),
    (["ld4", "lane, 0", "--tile", "4294967360x64"], "larger than 1 MiB"),
    (["ld4", "lane, 0", "--element", "3"], "--element takes"),
    (["ld16", "lane, 0", "--element", "int4"], "16 bytes or 4 bits"),
    (["ld4", "lane, 0", "--offset", "row*32 + col"], "row=1, col=0: the offset 32 belongs to an earlier"),
    (["ld4", "lane, 0", "--offset", "row*64 + col + k", "--set", "k=0,1"], "a tile has one layout"),
    (["ld4", "lane, 0", "--global"], "--tile is for shared memory"),
])
def test_bad_input_gets_its_cause(memstrata, arguments, cause):
    done = memstrata("layout", "--tile", "64x64", "--element", "half", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
