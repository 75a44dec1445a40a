"""The shown predictor's basis, one term at a time. The form follows from what each basis declares."""

from dataclasses import replace
from functools import partial
from typing import Any

from blr_gui.data.units import format_length, parse_length
from blr_gui.model.basis import Basis
from blr_gui.model.equation import Equation
from blr_gui.model.polynomials import Polynomial, PolynomialThroughOrigin
from blr_gui.model.spec import describe, sum_in_words
from blr_gui.ui.controls.buttons import MenuButton, icon_button
from blr_gui.ui.controls.choice import Choice, Option
from blr_gui.ui.controls.fields import Counter, Entry, Slider
from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.layout import row
from blr_gui.ui.sidebar.basis_menu import TERMS, WHOLE, offer_for
from blr_gui.ui.sidebar.group import Group
from blr_gui.ui.state.preferences import decimal_mark
from blr_gui.ui.state.session import Session

GALLERY = "gallery"  # the entry that opens it
LONGEST_FORMULA = 120
SIZE_HELP = "How flexible this term can be. Moving it takes over from the automatic choice."


class BasisGroup(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Model")
        self._index = 0
        self.kind = Choice(
            "Basis", "The family of curves. Automatic picks it by evidence.", self._choose_kind
        )
        self.kind.setMaxVisibleItems(20)
        self.add_term = MenuButton("add", "Add a term", "Add a term, such as a season to a trend.")
        self.add_term.choices.aboutToShow.connect(self._list_terms)
        self.chosen = Label(muted=True, wrap=True)
        self.term = Choice("Term", "The term that the controls below edit.", self._choose_term)
        self.remove_term = icon_button(
            "remove", "Remove this term", "Remove this term from the model.", self._remove
        )
        self.slider = Slider("Basis size", SIZE_HELP, session, partial(self._set, 0))
        self.slider.setObjectName("size_slider")
        self.slider.setPageStep(1)
        self.count = Counter("Basis size", SIZE_HELP, partial(self._set, 0), 0, 1)
        self.count.setFixedWidth(62)
        self.second_count = Counter("Setting", "A setting of this basis.", partial(self._set, 1), 0, 1)
        self.length = Entry("Length", "A length along x.", self._set_length)
        self.change = icon_button(
            "draw",
            "Change the equation",
            "Choose another equation, or edit the formula.",
            self._choose_equation,
        )
        self.add("Basis", row(self.kind, self.add_term, self.change))
        self.formula = Label(muted=True, wrap=True)
        self.form.addRow(self.chosen)
        self.form.addRow(self.formula)
        self._term_row, self._size_row = row(self.term, self.remove_term), row(self.slider, self.count)
        self.add("Term", self._term_row)
        self._titles = [self.add("", field) for field in (self._size_row, self.second_count, self.length)]

    @property
    def _given(self) -> tuple[Basis, ...]:
        return self.project.settings.bases[self.project.display.predictor]

    @property
    def _fitted(self) -> tuple[Basis, ...]:
        """The bases of the last fit, if it was of these columns."""
        fit = self.session.focus
        if not fit or fit.project.variables.x != self.project.variables.x:
            return ()
        bases = fit.posterior.design.by_predictor()[self.project.display.predictor]
        return tuple(basis for basis in bases if basis in self._given or not basis.placed)

    @property
    def _bases(self) -> tuple[Basis, ...]:
        return self._fitted if self.project.settings.earlier else self._given or self._fitted

    @property
    def _dates(self) -> bool:
        return self.project.x_axes[self.project.display.predictor].dates

    def refresh(self) -> None:
        bases, project = self._bases, self.project
        self._index = max(min(self._index, len(bases) - 1), 0)
        text, earlier = project.x_axes[project.display.predictor].kind == "text", project.settings.earlier
        equation = project.settings.equation
        self._offer_kinds(bases[self._index] if bases and (self._given or earlier) else None)
        self.formula.setText(_formula_in_words(equation) if equation else "")
        self.reveal(self.formula, bool(equation))
        self.change.setVisible(bool(equation))
        self.add_term.setHidden(bool(equation))
        for control in (
            self.kind,
            self.add_term,
            self.remove_term,
            self.count,
            self.second_count,
            self.length,
        ):
            control.setEnabled(not text and not earlier)
        self.slider.setEnabled(not text and not earlier and bool(bases))
        fit = self.session.focus
        stretched = (
            fit
            and bases
            and fit.project.variables.x == project.variables.x
            and fit.model.warp(project.display.predictor)
        )
        words = sum_in_words(bases, self._dates) + ", on stretched x" * bool(stretched)
        self.chosen.setText(f"{'From the prior' if earlier else 'Chosen'}: {words.lower() or '…'}")
        technical = ", and ".join(dict.fromkeys(b.technical for b in bases if not isinstance(b, Equation)))
        self.chosen.setToolTip(f"<qt>Technically, {technical}.</qt>" if technical else "")
        self.reveal(self.chosen, not self._given or bool(earlier))
        self.term.offer((describe(basis, self._dates), index) for index, basis in enumerate(bases))
        self.term.show_value(self._index)
        self.reveal(self._term_row, len(bases) > 1)
        if bases:
            self._show_parameters(bases[self._index])

    def _offer_kinds(self, given: Basis | None) -> None:
        """A basis that the short list lacks is at its end, while it is in use."""
        options = [Option("Automatic", None, "The curve that the evidence favours.")]
        for heading, offers in WHOLE.items():
            options += [Option.heading(heading), *(Option(o.title, o.basis, o.help) for o in offers)]
        value: object = None
        if isinstance(given, Equation):
            value, own = Equation.name, [Option(given.form.entry.title, Equation.name, given.form.entry.help)]
        elif given:
            title, help, value = offer_for(given)
            own = [Option(title, value, help)] * all(option.value != value for option in options)
        gallery = Option(
            "Equation…", GALLERY, "Dose-response, decay, growth and others, or your own formula."
        )
        self.kind.offer([*options, Option.heading("Other"), *(own if given else ()), gallery])
        self.kind.show_value(value)

    def _list_terms(self) -> None:
        menu = self.add_term.choices
        menu.clear()
        for heading, offers in TERMS.items():
            menu.addSection(heading)
            for title, help, basis in (each for each in offers if self._dates or not each.basis.dated):
                menu.addAction(title, partial(self._add, basis)).setToolTip(help)

    def _show_parameters(self, basis: Basis) -> None:
        sized = any(parameter.limits for parameter in basis.parameters().values())
        self.reveal(self._size_row, sized)
        if not sized:
            self.slider.setEnabled(False)
            self.reveal(self.second_count, False)
            self.reveal(self.length, False)
            return
        (size_key, size), *others = list(basis.parameters().items())[:2]
        assert size.limits
        value = getattr(basis, size_key)
        self._titles[0].setText(size.label)
        self.slider.show_value(
            value, (size.limits[0], min(max(size.slider_top, value * 5 // 4), size.limits[1]))
        )
        self.count.show_value(value, size.limits)
        self.reveal(self.second_count, any(parameter.limits for _, parameter in others) and bool(self._given))
        self.reveal(self.length, any(not parameter.limits for _, parameter in others))
        for key, parameter in others:
            self._titles[1 if parameter.limits else 2].setText(parameter.label)
            if parameter.limits:
                explain(self.second_count, parameter.label, parameter.help)
                self.second_count.show_value(getattr(basis, key), parameter.limits)
                continue
            units = " For dates add a unit: s, min, h, d, w, mo or y." if self._dates else ""
            explain(self.length, parameter.label, f"{parameter.help}{units} Leave it blank to have it found.")
            found = getattr(self._fitted[self._index], key, None) if len(self._fitted) > self._index else None
            given = getattr(basis, key)
            self.length.show_value(format_length(given, self._dates, 6) if given else "")
            self.length.setPlaceholderText(
                f"found: {format_length(found, self._dates, 5)}" if found else "automatic"
            )

    def _edit(self, bases: list[Basis], text: str, afresh: bool = False) -> None:
        """Unless the model starts `afresh`, the scales on screen stay, so that the picture doesn't jump."""
        # A model with no intercept fits variants of the bases, and the settings hold the plain ones.
        plain = tuple(Polynomial(b.degree) if isinstance(b, PolynomialThroughOrigin) else b for b in bases)
        shown = self.session.as_shown
        project = shown.with_bases(shown.display.predictor, plain)
        self.session.edit(project if afresh else replace(project, chosen=shown.chosen), text)

    def _replace(self, basis: Basis, text: str, afresh: bool = False) -> None:
        bases = list(self._bases)
        bases[self._index : self._index + 1] = [basis]
        self._edit(bases, text, afresh)

    def _choose_kind(self, kind: Basis | str | None) -> None:
        if isinstance(kind, str):
            self.refresh()
            self._choose_equation()
        elif kind and self._given:
            self._replace(kind, "Choose basis", afresh=True)
        else:
            self._edit([kind] if kind else [], "Choose basis", afresh=True)

    def _choose_equation(self) -> None:
        from blr_gui.ui.sidebar.equation_dialog import EquationDialog

        EquationDialog(self.session, self).open()

    def _choose_term(self, index: int) -> None:
        self._index = index
        self.refresh()

    def _add(self, basis: Basis, *_: object) -> None:
        bases = [*self._bases, basis]
        self._edit(bases, "Add term")
        self._choose_term(len(bases) - 1)

    def _remove(self) -> None:
        self._edit([basis for index, basis in enumerate(self._bases) if index != self._index], "Remove term")

    def _set(self, position: int, value: Any) -> None:
        if self._bases and self.slider.isEnabled():
            basis = self._bases[self._index]
            key, parameter = list(basis.parameters().items())[position]
            self._replace(replace(basis, **{key: value}), f"Change {parameter.label.lower()}")

    def _set_length(self, text: str) -> None:
        self._set(1, parse_length(text, self._dates, decimal_mark()) if text else None)


def _formula_in_words(equation: Equation) -> str:
    text = equation.form.text
    return f"y = {text[:LONGEST_FORMULA]}" + "…" * (len(text) > LONGEST_FORMULA)
