import io
import os
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import blr_gui
from blr_gui.io.opening.arguments import add_file_options, read_options
from blr_gui.io.stored.project_file import load_project
from blr_gui.io.tables.options import ReadOptions

LINE = "fit d.csv --basis polynomial:1 --alpha 0"
FILES = {
    "d.csv": "x,y,e\n1,1.1,0.1\n2,1.9,0.1\n3,3.2,0.1\n4,3.9,1\n5,5.1,1\n",
    "days.csv": "day,n\n2001-01-01,0\n2001-01-02,1\n2001-01-03,2\n",
    "plane.csv": "a,g,z\n1,u,3\n2,v,15\n3,u,7\n4,v,19\n5,u,11\n6,v,23\n",
    "doubt.csv": "t;Länge (µm)\n01/02/2021;0,5\n02/03/2021;1,25\n05/04/2021;\n",
    "empty.csv": "",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def frame(printed):
    return pd.read_csv(io.StringIO(printed.out))


def test_fit_prints_the_weights_with_their_intervals(blr):
    *_, lower, upper = blr(f"{LINE} --x 1 --y ' Y ' --level 0.95").out.splitlines()[-1].split()
    assert (float(lower), float(upper)) == pytest.approx((0.8441, 1.1559), abs=1e-4)


def test_fit_prints_notices(blr):
    Path("gap.csv").write_text(FILES["d.csv"] + "6,,1\n")
    assert "Notice: 1 row left out" in blr("fit gap.csv --x x --y y").out


def test_predict_gives_both_bands_and_warns_beyond_the_data(blr):
    blr(f"{LINE} --out fit.json")
    printed = blr("predict fit.json --at 3 -1e1 -.5 --level 95%")
    assert printed.out.startswith("x,mean,lower,upper,sigma,curve_lower,curve_upper,curve_sigma\n")
    assert list(frame(printed)["mean"]) == pytest.approx([3.04, -9.96, -0.46])
    assert list(frame(printed).loc[0, ["lower", "curve_upper"]]) == pytest.approx([2.4999, 3.2605], abs=1e-4)
    assert "Rows 2, 3 lie beyond" in printed.err
    assert blr("predict fit.json --level 0.9 d.csv").err.startswith(
        "On 5 rows with a true y: typical error (RMSE) 0.12,"
    )


def test_known_errors_weigh_the_points(blr):
    blr(f"{LINE} --y y --y-error e --out fit.json")
    at_6 = frame(blr("predict fit.json --at 6")).iloc[0]
    assert (at_6["mean"], at_6["curve_sigma"]) == pytest.approx((6.249, 0.279), abs=1e-3)


def test_dates_go_in_and_come_out(blr):
    blr("fit days.csv --basis polynomial:1 --alpha 0 --out fit.json")
    assert list(frame(blr("predict fit.json --at 2001-01-04")).iloc[0, :2]) == [
        "2001-01-04",
        pytest.approx(3),
    ]


def test_several_predictors_are_found_by_name_or_typed(blr):
    blr("fit plane.csv --x a --x g --y z --basis polynomial:1 --basis auto --alpha 0 --out fit.json")
    Path("new.csv").write_text("G,other,A\nv,0,2.5\nu,0,\nu,0,4\n")
    np.testing.assert_allclose(frame(blr("predict fit.json new.csv"))["mean"], [16, np.nan, 9])
    np.testing.assert_allclose(frame(blr("predict fit.json --at -1,v 4,u"))["mean"], [9, 9])
    Path("new.csv").write_text("G,other,A\nv,first,2.5\nw,second,4\n")
    scored = blr("predict fit.json new.csv")
    assert frame(scored)[["g", "other"]].to_numpy().tolist() == [["v", "first"], ["w", "second"]]
    assert frame(scored).sigma[1] > 1 > frame(scored).sigma[0]
    assert "A new category or a blank in “g” widens the band of 1 row." in scored.err
    assert "needs 2 values" in blr("predict fit.json --at 1", 2).err


def test_each_csv_gets_its_content(blr):
    blr(f"{LINE} --out a.csv --content weights --out m.py --out b.csv --content curve")
    assert [Path(name).read_text().split(",")[0] for name in ("a.csv", "b.csv")] == ["weight", "x"]


def test_options_change_only_what_they_name_in_a_project(blr):
    blr("fit d.csv --x y --y x --basis spline:5 --beta 4 --no-intercept --log-y --level 0.9 --out a.blr")
    blr("fit a.blr --alpha 2 --no-standardize --out b.blr")
    before, after = (load_project(Path(name))[0] for name in ("a.blr", "b.blr"))
    assert after.settings == before.with_settings(alpha=2, standardize=False).settings
    assert (after.variables.x, after.variables.y, after.variables.log_y) == ((1,), 0, True)
    assert (after.settings.beta, after.settings.intercept, after.display.level) == (4, False, 0.9)


def test_naming_one_column_never_fits_it_against_itself(blr):
    for option in ("--y x", "--x y"):
        blr(f"fit d.csv {option} --out a.blr")
        variables = load_project(Path("a.blr"))[0].variables
        assert variables.y not in variables.x


def test_a_prior_brings_its_basis_and_log_scales(blr):
    blr(f"{LINE} --log-x --log-y --out first.json")
    blr("fit d.csv --prior first.json --out second.json")
    second = blr_gui.load("second.json")
    assert (second.basis, second.posterior.x_axes[0].log, second.posterior.y_axis.log) == (
        "polynomial:1",
        True,
        True,
    )


def test_read_prints_clean_csv_and_reports_its_doubts(blr):
    printed = blr("read doubt.csv --day-first")
    assert printed.out == "t,Länge (µm)\n2021-02-01,0.5\n2021-03-02,1.25\n2021-04-05,\n"
    assert "semicolon" in printed.err
    assert "Warning" not in printed.err
    assert "Warning" in blr("read doubt.csv").err
    assert "Warning" in blr("fit doubt.csv").err


def test_every_override_reaches_the_reader():
    add_file_options(parser := ArgumentParser())
    line = (
        "--encoding cp1252 --delimiter ; --sheet S --header-line 0 --first-line 2 --last-line 9 --decimal , "
    )
    line += "--month-first --keep-codes --missing a --missing b --kind 2=date"
    expected = ReadOptions("cp1252", "semicolon", "S", 0, 2, 9, ",", False, True, ("a", "b"), ((1, "date"),))
    assert read_options(parser.parse_args(line.split())) == expected
    assert read_options(parser.parse_args([])) == ReadOptions()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "required"),
        ("plot", "invalid choice"),
        ("fit", "FILE"),
        ("fit missing.csv", "does not exist"),
        ("fit missing.blr", "does not exist"),
        ("fit empty.csv", "empty"),
        ("fit d.csv --x 'no\nsuch'", "no column"),
        ("fit d.csv --x x --y 1", "both x and y"),
        ("fit plane.csv --y g --response count --robust", "can't go with"),
        ("fit d.csv --basis cubic", "not a basis"),
        ("fit d.csv --alpha -1", "α must be"),
        ("fit d.csv --beta nan", "beta must be"),
        ("fit d.csv --alpha much", "alpha must be a number"),
        ("fit d.csv --level 95", "between 0 and 1"),
        ("fit d.csv --kind x=date", "position"),
        ("fit d.csv --out d.csv", "data came from"),
        ("fit d.csv --out a.doc", ".json"),
        ("fit d.csv --out nowhere/a.json", "does not exist"),
        ("fit d.csv --content draws", "--out NAME.csv"),
        ("fit d.csv --prior d.csv", "not a posterior"),
        ("fit days.csv --response binary", "0 or 1"),
        ("predict fit.json", "--at"),
        ("predict fit.json d.csv --at 1", "--at"),
        ("predict fit.json --at soon", "not a number"),
        ("predict fit.json plane.csv", "no column “x”"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(blr, line, cause):
    blr(f"{LINE} --out fit.json")
    printed = blr(line, 2)
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


def test_a_fault_of_the_program_is_one_line_too(blr, monkeypatch):
    monkeypatch.setattr("blr_gui.analysis.fit.analyse", lambda project: 1 / 0)
    assert blr(LINE, 1).err.count("\n") == 1


def python(*arguments):
    plain = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONPATH": str(Path(__file__).parents[1])}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *arguments], env=os.environ | plain, **pipes)


def test_output_is_utf_8_in_any_locale_and_a_closed_pipe_is_quiet():
    Path("long.csv").write_text("µ,y\n" + "1.5,2.5\n" * 50_000, encoding="utf-8")
    with python("-m", "blr_gui.cli", "read", "long.csv") as process:
        assert process.stdout.readline().decode().strip() == "µ,y"
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 0


def test_only_what_is_needed_is_imported():
    script = """if True:
        import sys
        from blr_gui.cli import main
        assert main(["--version"]) == main(["fit", "--help"]) == 0
        assert not {"pandas", "scipy", "pydantic", "xlsxwriter", "PySide6"} & set(sys.modules)
        assert main(["fit", "d.csv", "--out", "a.json", "--out", "a.py", "--out", "a.xlsx"]) == 0
        assert "PySide6" not in sys.modules
    """
    with python("-c", script) as process:
        out, err = process.communicate()
    assert (process.returncode, err) == (0, b"")
    assert out.startswith(f"blr {blr_gui.__version__}".encode())


def test_steps_are_forecast_from_a_posterior(blr):
    blr("fit days.csv --basis polynomial:1 --alpha 0 --out days.json")
    table = frame(blr("predict days.json --steps 2"))
    assert table["day"].tolist() == ["2001-01-04", "2001-01-05"]
    assert table["mean"].tolist() == pytest.approx([3, 4])
    assert "In all, to 2001-01-05: 7" in blr("fit days.csv --basis polynomial:1 --alpha 0 --steps 2").out


def test_a_forecasts_drivers_come_from_a_file(blr):
    blr("fit plane.csv --x a --x g --y z --basis polynomial:1 --alpha 0 --out plane.json")
    Path("next.csv").write_text("a,g\n8,u\n7,v\n")
    assert frame(blr("predict plane.json next.csv --steps 2"))["mean"].tolist() == pytest.approx([25, 17])
    assert "needs “g” for 7" in blr("predict plane.json --steps 2", code=2).err


def test_a_placed_step_is_in_the_summary(blr):
    assert "At 4 the level changes by −0.3 (2σ: " in blr(f"{LINE} --x x --y y --step-at 4").out


def test_identifiers_are_carried_as_they_were_written(blr):
    blr(f"{LINE} --out line.json")
    Path("new.csv").write_text(
        "zip,x,key,n\n00501,01,1234567890123456789,-3\n10001,2,1234567890123456788,4\n"
    )
    carried = [line.split(",")[-3:] for line in blr("predict line.json new.csv").out.splitlines()[1:]]
    assert carried == [["00501", "1234567890123456789", "-3"], ["10001", "1234567890123456788", "4"]]
