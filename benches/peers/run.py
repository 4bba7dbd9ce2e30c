"""Times anfis beside its peers on the same data, checks that they agree, and writes the tables."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from arena import Arena
from contenders import KERNEL_WIDTH
from timing import Array, Result, least, uniform, waves

import anfis_rs


def c_means(arena: Arena, _: argparse.Namespace) -> None:
    plain = ["pyFUME", "scikit-fuzzy", "highfis"]
    sizes = [(1000, 4, 3, 10), (100_000, 8, 10, 12), (1_000_000, 8, 10, 15), (20_000, 64, 32, 2.5)]
    for rows, columns, count, goal, kernel in [(*size, False) for size in sizes] + [
        (100_000, 8, 10, 15, True)
    ]:
        size, X = {"rows": rows, "columns": columns, "count": count, "kernel": kernel}, uniform(rows, columns)
        ours = arena.run("c_means", "anfis", **size)
        peers = [
            arena.run("c_means", name, **size)
            for name in arena.present(["fuzzy-c-means"] if kernel else plain)
        ]
        for peer in peers:
            before, after = np.array(peer["result"])
            width, rows_used = (KERNEL_WIDTH, X[:500, :2]) if kernel else (None, X)
            step = anfis_rs.FuzzyCMeans(m=2, kernel_width=width, init=before, max_iter=1, tol=0).fit(
                rows_used
            )
            # highfis computes in single precision.
            tolerance = 1e-4 if peer["name"] == "highfis" else 1e-8
            np.testing.assert_allclose(step.cluster_centers_, after, atol=tolerance, err_msg=peer["name"])
        job = f"{'kernel ' * kernel}c-means iteration, {rows:,} × {columns} × {count}"
        arena.row(job, ours, min(peers, key=lambda peer: peer["seconds"]), goal)
        if rows == 100_000 and not kernel:
            arena.row("the same, against hard k-means", ours, arena.run("c_means", "k-means", **size), 1)
        if rows == 1_000_000:
            arena.limit(
                "its working memory, in copies of the data",
                round(ours["bytes"] / X.nbytes, 1),
                1,
                "",
            )


def gustafson_kessel(arena: Arena, _: argparse.Namespace) -> None:
    size = {"rows": 100_000, "columns": 8, "count": 10}
    ours, peer = (arena.run("gustafson_kessel", name, **size) for name in ("anfis", "fuzzy-c-means"))
    np.testing.assert_allclose(ours["result"], peer["result"], atol=1e-4)
    arena.row("Gustafson-Kessel iteration, 100,000 × 8 × 10", ours, peer, 15)


def subtractive(arena: Arena, options: argparse.Namespace) -> None:
    def same_centers(rows: int, ours: Result, peer: Result, goal: float | None) -> None:
        np.testing.assert_allclose(ours["result"], peer["result"], atol=1e-12, err_msg=peer["name"])
        arena.row(f"subtractive, {rows:,} × 8", ours, peer, goal)

    for rows, name, goal in [(8000, "fuzzytool", 500), (20_000, "tiled NumPy", 3)]:
        same_centers(
            rows,
            arena.run("subtractive", "anfis", rows=rows),
            arena.run("subtractive", name, rows=rows),
            goal,
        )
    rows = 1_000_000 if options.long else 200_000
    ours, all_pairs = (arena.run("subtractive", "anfis", rows=rows, all_pairs=it) for it in (False, True))
    same_centers(rows, ours, {**all_pairs, "name": "our own all pairs"}, 10 if options.long else None)


def training(arena: Arena, options: argparse.Namespace) -> None:
    for rows, columns, clusters, goal in [(500, 4, 0, 6), (20_000, 4, 0, 15), (20_000, 8, 20, 15)]:
        ours, peer = (
            arena.run("hybrid", name, rows=rows, columns=columns, clusters=clusters)
            for name in ("anfis", "fuzzytool")
        )
        # The two take different steps, and make different sets of clusters. So on a grid they must
        # agree on the size of the error, and on clusters both must beat a line.
        X, y = waves(rows, columns)
        linear = np.std(y - anfis_rs.AnfisRegressor(n_rules=1).fit(X, y).predict(X))
        errors = ours["result"], peer["result"]
        assert max(errors) < 0.7 * linear if clusters else errors[0] < 1.25 * errors[1], (errors, linear)
        arena.row(
            f"hybrid epoch, {rows:,} × {columns}, {f'{clusters} cluster' if clusters else '16 grid'} rules",
            ours,
            peer,
            goal,
        )
    if options.torch and options.data:
        series = str(options.data / "papers/mackey_glass.csv")
        ours, peer = (
            arena.run("mackey_glass", name, series=series) for name in ("anfis", "neuro-fuzzy-toolbox")
        )
        assert ours["result"] <= 0.0015
        arena.row(
            f"Mackey-Glass to a test RMSE of 0.0015: {ours['result']:.4f} against {peer['result']:.4f}",
            ours,
            peer,
            500,
        )


def grid_system(arena: Arena) -> str:
    path = arena.scratch / "system.json"
    model = anfis_rs.AnfisRegressor(preset="matlab", mf_type="gaussian", ridge=1e-3).fit(*waves(500, 4))
    model.save(path)
    model.export(path.with_suffix(".fis"))
    return str(path)


def inference(arena: Arena, _: argparse.Namespace) -> None:
    system = grid_system(arena)
    jobs = [
        ("1,000,000 rows at once, 16 rules", "fuzzytool", 1_000_000, 12),
        ("one row, from Python", "ferrifuzz", 1000, 2),
    ]
    for job, name, rows, goal in jobs:
        ours, peer = (
            arena.run("inference", it, rows=rows, system=system, one_by_one=rows == 1000)
            for it in ("anfis", name)
        )
        np.testing.assert_allclose(ours["result"], peer["result"], atol=1e-9, err_msg=name)
        arena.row(job, ours, peer, goal)
    if not shutil.which("fuzzylite"):
        return arena.say("| one row, from Rust | | fuzzylite is not installed | | |")
    peer = fuzzylite(arena, Path(system).with_suffix(".fis"), np.c_[uniform(100, 4), ours["result"]], 1e-4)
    arena.row("one row, from Rust", arena.rust("one-row", system), peer, 20)


def fuzzylite(arena: Arena, system: Path, rows: Array, tolerance: float) -> Result:
    """Its time for one row in C++. The last column holds our outputs, which it must match."""
    names = [f"x{number}" for number in range(1, rows.shape[1])]
    np.savetxt(arena.scratch / "rows.fld", np.tile(rows, (200, 1)), header=" ".join([*names, "y"]))
    commands = [
        f"fuzzylite -i {system.name} -if fis -o system.fll -of fll -decimals 15",
        "fuzzylite benchmark system.fll rows.fld 10 times.tsv",
    ]
    for command in commands:
        subprocess.run(command.split(), cwd=arena.scratch, check=True, capture_output=True)
    times = pd.read_csv(arena.scratch / "times.tsv", sep="\t").iloc[0]
    assert times["rmse"] < tolerance and times["units"] == "nanoseconds", times
    seconds = min(times[f"t{run}"] for run in range(1, 11)) / times["evaluations"] / 1e9
    return {"name": "fuzzylite in C++", "seconds": seconds}


def controller(shape: str, conclusions: str, lower: str = "") -> str:
    """The rule text of 25 rules on two inputs, with five sets on each and on the output."""

    def sets(lower: str) -> str:
        def one(at: float) -> str:
            return f"{at - 0.25}, {at}, {at + 0.25}" if shape == "triangle" else f"0.1, {at}"

        return ", ".join(f"s{place} = {shape}({one(place / 4)}){lower}" for place in range(5))

    terms = sets("") if conclusions == "sets" else ", ".join(f"s{place} {place / 4}" for place in range(5))
    lines = [f"predict y: {terms}; from 0 to 1", "use the minimum for and"]
    lines += [f"{name}: {sets(lower)}; from 0 to 1" for name in ("x1", "x2")]
    lines += [f"if x1 is s{a} and x2 is s{b} then y is s{(a + b) // 2}" for a in range(5) for b in range(5)]
    return "\n".join(lines)


def experts(arena: Arena, _: argparse.Namespace) -> None:
    def at_once(path: Path, columns: int, name: str = "anfis") -> Result:
        model, X = anfis_rs.load(path), uniform(300_007, columns)
        return {"name": name, "seconds": least(lambda: model.predict(X))[0] / len(X)}

    def saved(name: str, text: str) -> Path:
        (arena.scratch / name).write_text(text)
        return arena.scratch / name

    for shape in ("triangle", "gaussian"):
        path = saved("mamdani.rules", controller(shape, "sets"))
        model, X = anfis_rs.load(path), uniform(100, 2)
        model.export(path.with_suffix(".fis"))
        if shutil.which("fuzzylite"):
            peer = fuzzylite(arena, path.with_suffix(".fis"), np.c_[X, model.predict(X)], 0.005)
            arena.row(f"Mamdani, 25 {shape} rules, per row of 300,007", at_once(path, 2), peer, 20)
            arena.row("the same, one row from Rust", arena.rust("one-row", path), peer, 20)
        first = saved("type-1.rules", controller(shape, "constants"))
        second = saved("type-2.rules", controller(shape, "constants", " lower(1, 0.2)"))
        job = f"type-2 Sugeno, 25 {shape} rules, per row of 300,007"
        arena.row(job, at_once(second, 2), at_once(first, 2, "type-1"), 4, at_most=True)
    partitions: dict[str, dict[str, Any]] = {"32 grid": {"n_mfs": 2}, "11 cluster": {"n_rules": 11}}
    for name, partition in partitions.items():
        paths = [arena.scratch / f"type-{kind}.json" for kind in (1, 2)]
        for path, type_2 in zip(paths, (False, True), strict=True):
            model = anfis_rs.AnfisRegressor(**partition, trainer="lm", type_2=type_2, validation_fraction=0)
            model.fit(*waves(2000, 5)).save(path)
        job = f"the same, {name} rules trained on 5 inputs"
        arena.row(job, at_once(paths[1], 5), at_once(paths[0], 5, "type-1"), 4, at_most=True)


def interfaces(arena: Arena, _: argparse.Namespace) -> None:
    table, program = arena.scratch / "rows.csv", arena.target / "release/anfis"
    table.write_text(
        "x1,x2,x3,x4\n" + 100 * pd.DataFrame(uniform(100_000, 4).round(6)).to_csv(header=False, index=False)
    )
    ours = arena.process(
        "anfis", program, "predict", "--quiet", grid_system(arena), table, "-o", arena.scratch / "ours.csv"
    )
    # pandas predicts nothing: it only reads the table, and writes as many numbers of as many digits.
    script = "import sys, pandas; (pandas.read_csv(sys.argv[1]).x1 / 3.1).to_csv(sys.argv[2], index=False)"
    arena.row(
        "`anfis predict`, 10,000,000 × 4",
        ours,
        arena.process("pandas", sys.executable, "-c", script, table, arena.scratch / "theirs.csv"),
        5,
    )
    arena.limit("its peak memory", ours["bytes"] / 1e6, 100, " MB")
    for file in arena.scratch.glob("*.csv"):
        file.unlink()
    np.column_stack(waves(100_000, 8)).tofile(arena.scratch / "rows.bin")
    for job in ("fit", "predict"):
        python = arena.run("default_fit", "anfis", rows=100_000, predict=job == "predict")
        arena.row(
            f"{job} from Python, 100,000 × 8",
            python,
            arena.rust(job, arena.scratch / "rows.bin", 9),
            1.1,
            at_most=True,
        )


def scaling(arena: Arena, _: argparse.Namespace) -> None:
    jobs: dict[str, tuple[str, int, dict[str, Any]]] = {
        "c-means iteration": ("c_means", 100_000, {"columns": 8, "count": 10}),
        "hybrid epoch": ("hybrid", 20_000, {"columns": 4}),
        "inference": ("inference", 200_000, {"system": grid_system(arena)}),
    }
    for name, (job, rows, arguments) in jobs.items():
        small, large = (arena.run(job, "anfis", rows=count, **arguments) for count in (rows, 10 * rows))
        arena.row(
            f"{name}, {10 * rows:,} rows", large, {**small, "name": "a tenth of the rows"}, 12, at_most=True
        )
        arena.limit("its memory over theirs", large["bytes"] / max(small["bytes"], 8 * rows), 12, "×")
        one, two = (arena.run(job, "anfis", rows=10 * rows, threads=count, **arguments) for count in (1, 2))
        arena.row("the same on two threads", two, {**one, "name": "one thread"}, 1.7)
    small, large = (arena.run("default_fit", "anfis", rows=rows) for rows in (20_000, 1_000_000))
    arena.row("automatic fit, 1,000,000 × 8", large, {**small, "name": "20,000 × 8"}, 30, at_most=True)


def forest(arena: Arena, options: argparse.Namespace) -> None:
    ratios = []
    for table in sorted(options.data.glob("bench/*/*.csv")) if options.data else []:
        ours, peer = (arena.run("default_fit", name, table=str(table)) for name in ("anfis", "random forest"))
        ratios.append(ours["seconds"] / peer["seconds"])
    if ratios:
        arena.limit(
            f"automatic fit over a random forest, geometric mean of {len(ratios)} tables",
            np.exp(np.log(ratios).mean()),
            1,
            "×",
        )
        arena.limit("on the worst table", max(ratios), 4, "×")


def plain(arena: Arena, options: argparse.Namespace) -> None:
    ours, peer = (arena.run("default_fit", it, rows=1_000_000, columns=20) for it in ("plain", "LightGBM"))
    arena.row("plain rules, 1,000,000 × 20", {**ours, "name": "anfis"}, peer, 1)
    ours, peer = (arena.run("default_fit", it, rows=300_007, predict=True) for it in ("plain", "precise"))
    arena.row("their inference, 300,007 × 8", ours, {**peer, "name": "precise rules"}, 1)
    ratios = []
    for table in sorted(options.data.glob("bench/*/*.csv")) if options.data else []:
        ours, peer = (arena.run("default_fit", name, table=str(table)) for name in ("plain", "FIGS"))
        ratios.append(ours["seconds"] / peer["seconds"])
    if ratios:
        job = f"plain rules over FIGS at 16 rules, geometric mean of {len(ratios)} tables"
        arena.limit(job, np.exp(np.log(ratios).mean()), 1, "×")


def main() -> int:
    tables = {
        "Against peers": [c_means, gustafson_kessel, subtractive, training, inference, experts, plain],
        "Interfaces and growth": [interfaces, scaling, forest],
    }
    parser = argparse.ArgumentParser(prog="cargo xtask bench", description=__doc__)
    names = [group.__name__ for groups in tables.values() for group in groups]
    parser.add_argument(
        "only",
        nargs="*",
        metavar="GROUP",
        help=f"any of {', '.join(names)}, survey; all but survey by default",
    )
    parser.add_argument(
        "--torch", action="store_true", help="also install and time the peers that need torch"
    )
    parser.add_argument("--data", type=Path, help="a folder with papers/mackey_glass.csv and bench/*/*.csv")
    parser.add_argument(
        "--long", action="store_true", help="run all pairs on 1,000,000 rows, which takes minutes"
    )
    parser.add_argument("--target", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.only) - {*names, "survey"}:
        parser.error(f"there is no group {unknown.pop()}")
    arena = Arena(options.target, options.torch)
    for title, groups in tables.items():
        if chosen := [group for group in groups if group.__name__ in (options.only or names)]:
            arena.table(title)
        for group in chosen:
            group(arena, options)
    if "survey" in options.only:
        arena.say(
            "\n### Every feature\n\n"
            + subprocess.check_output(options.target / "release/examples/survey", text=True)
        )
    (arena.scratch / "tables.md").write_text("\n".join(arena.lines) + "\n", encoding="utf-8")
    print(f"\n{arena.misses} goal(s) missed. The tables are in {arena.scratch / 'tables.md'}.")
    return int(arena.misses > 0)


if __name__ == "__main__":
    sys.exit(main())
