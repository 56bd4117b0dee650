"""Reviewing from the command line, and `validate` as a hook."""

import shutil
import subprocess

import pytest

from marshal_app import printing
from tests.helpers.reviewing import WARNING, approved_site, retyped

ISOLATE = ("--procedure", "isolate")


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("MARSHAL_USER", "Ann")
    return approved_site(tmp_path / "site").folder


def test_validate_fails_on_what_changed_and_if_asked_on_what_is_open(marshal, site):
    assert marshal("validate", site, "--require", "approved").status == 0
    checked = marshal("validate", site, "--require", "checked")
    assert (checked.status, checked.out.splitlines()[-1]) == (1, "Not wholly checked: service")
    retyped(site / "procedures/isolate.procedure", "120 V", "12 V")
    for given in ((), ISOLATE, ("--procedure", site / "procedures/isolate.procedure")):
        done = marshal("validate", site, *given)
        assert (done.status, "changed since approval" in done.out) == (1, True)
    retyped(site / "procedures/isolate.procedure", "revision: 1", "revision: 2")
    assert marshal("validate", site).status == 0
    done = marshal("validate", site, *ISOLATE, "--require", "approved", "--json")
    assert (done.status, done.json["fails"], done.json["approval"]["in_force"]) == (1, ["approved"], 1)


def test_a_review_from_submission_to_history(marshal, site, monkeypatch):
    retyped(site / "procedures/isolate.procedure", "120 V", "240 V")
    assert "Somebody other" in marshal("review", "policy", site, "--approvers", 1).out
    marshal("review", "submit", site, *ISOLATE, "--to", "Bob", "--reason", "New supply.")
    assert "somebody else must approve" in marshal("review", "approve", site, *ISOLATE).err
    monkeypatch.setenv("MARSHAL_USER", "Bob")
    assert (
        marshal("review", "waiting", site).out
        == "isolate: Ann submitted revision 2 for review. New supply.\n"
    )
    (thread,) = marshal("comment", site, *ISOLATE, "--step", 1, "--text", "Which?", "--json").json["threads"]
    refused = marshal("review", "approve", site, *ISOLATE)
    assert refused.status == 1
    assert "[-120 -]{+240 +}V" in refused.out
    assert "on isolate, step 1 (open)" in refused.out
    marshal("comment", site, "--thread", thread["thread"], "--resolve")
    assert marshal("review", "approve", site, *ISOLATE, "--json").json["approved"]
    records = marshal("history", site, *ISOLATE, "--json").json["records"]
    assert [(r["act"], r["revision"], r["who"]) for r in records] == [
        ("approved", 1, "Ann"),
        ("submitted", 2, "Ann"),
        ("approved", 2, "Bob"),
    ]
    assert "{+240 +}" in marshal("history", site, *ISOLATE, "--since", 1).out


def test_exports_of_each_revision_and_of_a_redline(marshal, site, tmp_path, qapp):
    retyped(site / "procedures/isolate.procedure", "120 V", "<b>240</b> V & more")

    def exported(suffix, *more):
        done = marshal(
            "export", site, *ISOLATE, "--to", target := tmp_path / f"out{suffix}", *more, printing=printing
        )
        return done.err if done.status else target

    assert WARNING in exported(".md").read_text("utf-8")
    assert "not approved for use" in exported(".md", "--revision", "draft").read_text("utf-8")
    assert ">240</u>" in (page := exported(".html", "--since", 1).read_text("utf-8"))
    assert "&amp; more" in page
    assert "ends in .pdf or .html" in exported(".docx", "--since", 1)
    assert "No revision 7" in exported(".html", "--revision", 7)
    pdf = exported(".pdf", "--since", 1)
    if shutil.which("pdftotext"):
        text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True, check=True).stdout
        assert "120 240 V & more" in " ".join(text.split())
