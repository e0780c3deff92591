"""From the parse tree of a proof to its plan."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from ..errors import InputError, Place
from ..kernel.meaning import scope_of
from ..kernel.printing import show
from ..kernel.terms import FALSE, ONE, REAL, TRUE, ZERO, Term, make, var
from ..methods import NAMEABLE
from ..terms.named import bind, describe, implied_by, mentions, replace, unfold
from .calls import Call
from .expressions import Expressions, suggestion
from .hints import missing_import
from .plan import Block, Citation, Claim, Directive, Fact, Lemma, Premises
from .refinements import Sort, alike, unguarded
from .source import Node
from .spelling import plain_name

MAX_NESTING = 500

Body = list[Claim | Block]
Steps = Sequence[Node] | Callable[["Planner"], object]  # as written, or a function that adds them


class Planner:
    """Plans the steps of one block, towards one goal."""

    def __init__(
        self,
        reader: Expressions,
        lemmas: Mapping[str, Lemma],
        scope: Premises,
        goal: Term,
        end: Place,
    ) -> None:
        self.reader, self.lemmas, self.scope, self.goal, self.end = reader, lemmas, scope, goal, end
        self.source = reader.source
        reader.sorts.update({each.args[0]: each.args[1] for each in scope.declarations})
        self.body: Body = []

    def plan(self, steps: Steps) -> Body:
        if callable(steps):
            steps(self)
            return self.body
        for position, step in enumerate(steps):
            rest = steps[position + 1 :]
            if step.data in ("have", "calc", "let"):
                getattr(self, f"_{step.data}")(step)
                continue
            if rest and step.data in ("hole", "proof"):
                hint = "; to leave one step open, end it in `by hole`" * (step.data == "hole")
                raise self.source.error(rest[0], f"nothing is left to prove here{hint}")
            getattr(self, f"_{step.data}")(step, rest)  # each of these ends with the goal
            return self.body
        self._claim(self.goal, self.end, "qed")
        return self.body

    # Building blocks

    def _add(self, item: Claim | Block) -> Fact:
        item.lets = self.reader.lets()
        self.body.append(item)
        self.scope = self.scope.plus(item.fact)
        return item.fact

    def _claim(
        self,
        formula: Term,
        place: Place,
        kind: str,
        *lead: Fact | Citation,
        label: str | None = None,
        method: Directive | None = None,
    ) -> Fact:
        cited = tuple(Citation(each) if isinstance(each, Fact) else each for each in lead)
        fact = Fact(formula, place, label, background=kind in ("value", "witness"))
        return self._add(Claim(fact, kind, self.scope, lead=cited, method=method))

    def _partial(self, term: Term) -> bool:
        return scope_of(make("fix", *self.scope.declarations)).meaning(term).defined is not TRUE

    def _has_value(self, term: Term, node: Node) -> None:
        if self._partial(term):
            self._claim(make("defined", term), self.source.place(node), "value")

    def _holds(self, formula: Term) -> Term:
        """That a formula has a value and is true, which is what assuming it means."""
        return make("and", make("defined", formula), formula) if self._partial(formula) else formula

    def _resupposed(self, fact: Fact, values: Mapping[Term, Term]) -> Fact:
        formula = replace(self._holds(fact.formula), values)
        return Fact(formula, fact.place, fact.label, supposed=True, background=fact.background)

    def _block(
        self,
        steps: Steps,
        goal: Term,
        place: Place,
        *,
        reader: Expressions | None = None,
        fixed: Sequence[Term] = (),
        supposed: Sequence[Fact] = (),
        without: Sequence[Term] = (),
        end: Place | None = None,
    ) -> Block:
        """A block within this one. What mentions a variable in `without` is out of its scope."""
        if len(self.reader.names.maps) > MAX_NESTING:
            raise InputError(f"proofs are nested past the limit of {MAX_NESTING}", place)
        kept = [each for each in self.scope.declarations if each.args[0] not in without]
        facts = [each for each in self.scope.facts if not mentions(each.formula, without)]
        inner = Premises((*kept, *fixed), (*facts, *supposed))
        body = Planner(reader or self.reader.inner(), self.lemmas, inner, goal, end or self.end)
        formula = bind("forall", fixed, implied_by([each.formula for each in supposed], goal))
        fact = Fact(formula, place)
        return Block(fact, self.scope, inner, tuple(fixed), tuple(supposed), body.plan(steps))

    def _label(self, node: Node) -> str | None:
        token = node.children[0] if hasattr(node, "children") else node
        return token and new_label(self.reader, self.scope, token)

    def _supposition(self, label: Node, formula: Node) -> Fact:
        """A fact that is about to be supposed, and so must first be shown to have a value."""
        fact = Fact(self.reader.formula(formula), self.source.place(formula), self._label(label))
        fact.supposed = True
        self._has_value(fact.formula, formula)
        return fact

    def _justified(self, fact: Fact, kind: str, by: Node) -> Claim:
        if by is not None and by.children[0].data == "hole":
            return Claim(fact, kind, self.scope, method=Directive("hole"))
        if by is not None and by.children[0].data == "method":
            return Claim(fact, kind, self.scope, method=self._method(*by.children[0].children))
        cited = None if by is None else tuple(self._citation(each) for each in by.children)
        return Claim(fact, kind, self.scope, cited)

    def _method(self, name: Node, variable: Node, anchor: Node) -> Directive:
        if name not in NAMEABLE:
            raise self.source.error(name, f"the methods are {', '.join(NAMEABLE)}")
        if (variable or anchor) and (name != "differentiate" or not variable):
            raise self.source.error(name, "the form is `method differentiate in x from 0`")
        arguments = [self._variable(variable).args[0]] if variable else []
        return Directive(
            str(name), (*arguments, *([self.reader.typed(anchor, REAL)] if anchor else []))
        )

    def _citation(self, node: Node) -> Citation:
        token, arguments = node.children
        name, given = plain_name(token), arguments.children if arguments else []
        labelled = {fact.label: fact for fact in self.scope.facts if fact.label}
        source = labelled.get(name) or self.lemmas.get(name)
        if source is None:
            hint = missing_import(name) or suggestion(name, [*labelled, *self.lemmas])
            raise self.source.error(token, f"no fact or earlier lemma is named `{name}`{hint}")
        if isinstance(source, Fact):
            expected = _quantified(source.formula)
        else:
            expected = list(source.scope.declarations)
        values = Call(self.reader, token, expected, given).partial()
        for at, value in enumerate(values):
            if isinstance(value.type, str):  # a function is held to its sort when it is applied
                self._has_value(value, given[at] if len(given) == len(values) else node)
        return Citation(source, tuple(values))

    def _variable(self, token: Node) -> Term:
        """The declaration of a fixed variable."""
        named = self.reader.names.get(plain_name(token))
        for declaration in self.scope.declarations:
            if declaration.args[0] is named:
                return declaration
        raise self.source.error(token, f"`{token}` is not a variable that is fixed here")

    def _head(self, node: Node, goal: Term, op: str, word: str) -> Term:
        """The `fun` of a quantified goal."""
        opened = unfold(goal)
        if opened.op != op:
            cause = f"`{word}` needs a goal that starts with `{op}`, and the goal is `{show(goal)}`"
            raise self.source.error(node, cause)
        return opened.args[0]

    def _release(self, variables: Sequence[Term]) -> tuple[list[Term], list[Fact]]:
        """The variables and those whose sorts depend on them, and the assumptions about these."""
        declarations: list[Term] = []
        for each in self.scope.declarations:
            released = [*variables, *[declaration.args[0] for declaration in declarations]]
            if each.args[0] in variables or mentions(each.args[1], released):
                declarations.append(each)
        released = [declaration.args[0] for declaration in declarations]
        facts = [f for f in self.scope.facts if f.supposed and mentions(f.formula, released)]
        return declarations, facts

    # Steps that add to the scope

    def _have(self, node: Node) -> None:
        label, formula, reason = node.children
        fact = Fact(self.reader.formula(formula), self.source.place(node), self._label(label))
        if reason is None or reason.data == "by":
            self._add(self._justified(fact, "have", reason))
        else:
            block = self._nested(reason, fact.formula)
            block.fact, block.written = fact, True
            self._add(block)

    def _nested(self, proof: Node, goal: Term) -> Block:
        steps, end = proof.children[0].children, self.source.place(proof.children[1])
        return self._block(steps, goal, self.source.place(proof), end=end)

    def _calc(self, node: Node) -> None:
        label, first, *links = node.children
        outer, sides = self.scope, [self.reader.typed(first, REAL)]
        facts: list[Fact] = []
        for link in links:
            relation, side, by = link.children
            known: list[Fact] = []
            if facts and self._partial(sides[-1]):  # all that a link takes from the one above
                shared = make("defined", sides[-1])
                known = [self._claim(shared, facts[-1].place, "join", facts[-1])]
                known[0].background = True
            sides.append(self.reader.typed(side, REAL))
            self.scope = outer.plus(*known)
            formula = self.reader.compare(relation, *sides[-2:])
            facts.append(
                self._add(self._justified(Fact(formula, self.source.place(link)), "link", by))
            )
        self.scope = outer.plus(*facts)
        whole = make(self._chained(facts), sides[0], sides[-1])
        result = self._claim(
            whole, self.source.place(node), "join", *facts, label=self._label(label)
        )
        self.scope = outer.plus(result)

    def _chained(self, links: Sequence[Fact]) -> str:
        """The relation that a chain gives between its ends."""
        proper = [link for link in links if link.formula.op != "eq"]
        for before, after in pairwise(proper):
            ops = {before.formula.op, after.formula.op}
            if not (ops <= {"le", "lt"} or ops <= {"ge", "gt"}):
                raise InputError("this link does not chain with those above it", after.place)
        ops = {link.formula.op for link in proper}
        return next((op for op in ("lt", "gt", "le", "ge", "ne") if op in ops), "eq")

    def _let(self, node: Node) -> None:
        self.reader.names[self.reader.new_name(node.children[0])] = self.reader.let(node)

    # Steps that change the goal, or close it

    def _proof(self, node: Node, rest: Sequence[Node]) -> None:
        self._add(self._nested(node, self.goal))

    def _hole(self, node: Node, rest: Sequence[Node]) -> None:
        self._claim(self.goal, self.source.place(node), "hole")

    def _introduce(self, node: Node, rest: Sequence[Node]) -> None:
        names, sort_node = node.children
        self._fix(node, names.children, sort_node and self.reader.sort(sort_node), rest)

    def _fix(
        self, node: Node, names: Sequence[Node], stated: Sort | None, rest: Sequence[Node]
    ) -> None:
        """Fix the names up to the first whose sort has parameters, and then the others."""
        reader, goal, fixed, guard = self.reader.inner(), self.goal, list[Term](), TRUE
        while names and guard is TRUE:
            token, *names = names
            function = self._head(token, goal, "forall", "fix")
            variable, sort = function.args[0].args
            fixed.append(reader.declare(token, sort))
            member = fixed[-1].args[0]
            guard, goal = unguarded(replace(function.args[1], {variable: member}))
            if stated and not (stated.plain is sort and alike(stated.guard(member), guard)):
                ours, theirs = (
                    _each(sort, guard),
                    _each(stated.plain, stated.guard(var(member.data[0], stated.plain.type))),
                )
                cause = f"the goal is about each {ours}, not each {theirs}"
                raise self.source.error(node.children[1], cause)
        self._has_value(bind("forall", fixed, TRUE), node)
        place = self.source.place(node)
        steps: Steps = (lambda inner: inner._fix(node, names, stated, rest)) if names else rest

        def guarded(inner: Planner) -> None:
            inner._has_value(guard, node)
            inner._under(memberships([guard], place)[0], steps, goal, "join")

        if guard is TRUE:
            block = self._block(steps, goal, place, reader=reader, fixed=fixed)
        else:
            implied = make("implies", make("and", guard), goal)
            block = self._block(guarded, implied, place, reader=reader, fixed=fixed)
        self._claim(self.goal, self.end, "join", self._add(block))

    def _suppose(self, node: Node, rest: Sequence[Node]) -> None:
        goal = unfold(self.goal)
        if goal.op not in ("implies", "not", "ne"):
            cause = (
                f"`suppose` needs a goal `A -> B` or `not A`, and the goal is `{show(self.goal)}`"
            )
            raise self.source.error(node, cause + "; try `case`, `wlog` or `contradiction`")
        remaining = goal.args[1] if goal.op == "implies" else FALSE
        self._under(self._supposition(*node.children), rest, remaining, "qed")

    def _under(self, supposition: Fact, steps: Steps, goal: Term, kind: str) -> None:
        """Prove `goal` under a supposition, and from that the goal of this block."""
        block = self._add(self._block(steps, goal, supposition.place, supposed=[supposition]))
        self._claim(self.goal, supposition.place, kind, block)

    def _contradiction(self, node: Node, rest: Sequence[Node]) -> None:
        self._has_value(self.goal, node)
        place, label = self.source.place(node), self._label(node.children[0])
        self._under(Fact(make("not", self.goal), place, label, supposed=True), rest, FALSE, "join")

    def _obtain(self, node: Node, rest: Sequence[Node]) -> None:
        binders, label, formula, by = node.children
        reader, place = self.reader.inner(), self.source.place(node)
        fixed = reader.binders(binders.children, formula, hide=False, quantified=True)
        found = Fact(reader.formula(formula), place, self._label(label), supposed=True)
        supposed = [*memberships(reader.guards(fixed), place), found]
        body = make("and", *[each.formula for each in supposed]) if supposed[1:] else found.formula
        there_is = Fact(bind("exists", fixed, body), place)
        self._add(self._justified(there_is, "obtain", by))
        block = self._block(rest, self.goal, place, reader=reader, fixed=fixed, supposed=supposed)
        block.fact, block.obtained = Fact(self.goal, place), there_is
        self._add(block)

    def _take(self, node: Node, rest: Sequence[Node]) -> None:
        self._witness(node, node.children, rest)

    def _witness(self, node: Node, given: Sequence[Node], rest: Sequence[Node]) -> None:
        """Take the witnesses up to the first whose sort has parameters, and then the others."""
        goal, witnesses, place, guard = self.goal, [], self.source.place(node), TRUE
        while given and guard is TRUE:
            each, *given = given
            function = self._head(each, goal, "exists", "take")
            variable, sort = function.args[0].args
            witnesses.append(self.reader.typed(each, sort.type))
            self._claim(make("is", witnesses[-1], sort), self.source.place(each), "witness")
            guard, goal = unguarded(replace(function.args[1], {variable: witnesses[-1]}))
            if guard is not TRUE:
                self._claim(guard, self.source.place(each), "witness")
        steps: Steps = (lambda inner: inner._witness(node, given, rest)) if given else rest
        block = self._add(self._block(steps, goal, place))
        self._claim(self.goal, place, "join", block, method=Directive("witness", tuple(witnesses)))

    def _wlog(self, node: Node, rest: Sequence[Node]) -> None:
        label, formula, swaps = node.children
        if swaps is None:
            self._under(self._supposition(label, formula), rest, self.goal, "wlog")
            return
        swapped: dict[Term, Term] = {}
        for swap in swaps.children:
            a, b = [self._variable(token).args[0] for token in swap.children]
            if a.type != b.type:
                raise self.source.error(
                    swap, f"this swaps {describe(a.type)} with {describe(b.type)}"
                )
            swapped |= {a: b, b: a}
        fixed, carried = self._release(list(swapped))
        variables = [declaration.args[0] for declaration in fixed]
        place = self.source.place(node)

        def suppose(inner: Planner) -> None:
            supposed = [inner._supposition(label, formula)]
            inner._add(inner._block(rest, self.goal, place, supposed=supposed))

        goal = make("implies", self.reader.formula(formula), self.goal)
        again = [self._resupposed(each, {}) for each in carried]
        block = self._block(suppose, goal, place, fixed=fixed, supposed=again, without=variables)
        general = self._add(block)
        ways = tuple(variables), tuple(swapped.get(each, each) for each in variables)
        self._claim(self.goal, place, "wlog", *[Citation(general, way) for way in ways], *carried)

    def _cases(self, node: Node, rest: Sequence[Node]) -> None:
        suppositions = [self._supposition(*case.children[:2]) for case in node.children]
        some = make("or", *[each.formula for each in suppositions])
        facts = [self._claim(some, self.source.place(node), "cases")]
        outer = self.scope
        for case, supposition in zip(node.children, suppositions, strict=True):
            self.scope, place = outer, supposition.place
            steps = case.children[2].children
            block = self._block(steps, self.goal, place, supposed=[supposition], end=place)
            facts.append(self._add(block))
        self.scope = outer.plus(*facts[1:])
        self._claim(self.goal, self.end, "join", *facts)

    def _induction(self, node: Node, rest: Sequence[Node]) -> None:
        token, base, step = node.children
        declaration, place = self._variable(token), self.source.place(node)
        k, sort = declaration.args
        if sort.op != "nat":
            raise self.source.error(
                token, f"induction needs a `nat`, and `{token}` is not fixed as one"
            )
        released, carried = self._release([k])
        others = [each for each in released if each is not declaration]
        variables = [each.args[0] for each in released]
        premises = [self._holds(each.formula) for each in carried]
        general = bind("forall", others, implied_by(premises, self.goal))

        def stage(within: Planner, steps: Sequence[Node], at: Term, end: Place) -> Fact:
            """Prove `general` with `at` for `k`."""
            reader = within.reader.inner()
            for name, value in self.reader.names.items():
                if (value.op != "var" or at is ZERO) and mentions(value, [k]):
                    reader.names[name] = replace(value, {k: at})
            block = within._block(
                steps,
                replace(self.goal, {k: at}),
                place,
                reader=reader,
                fixed=[make("declare", d.args[0], replace(d.args[1], {k: at})) for d in others],
                supposed=[self._resupposed(each, {k: at}) for each in carried],
                without=variables if at is ZERO else (),
                end=end,
            )
            return within._add(block)

        following, hypothesis = make("add", k, ONE), self._holds(general)
        first = stage(
            self, base.children[0].children if base else [], ZERO, self.source.place(base or node)
        )
        then = self._block(
            lambda inner: stage(inner, step.children, following, self.end),
            replace(general, {k: following}),
            place,
            fixed=[declaration],
            supposed=[Fact(hypothesis, place, "IH", supposed=True)],
            without=variables,
        )
        method = Directive("induction", (bind("fun", [declaration], hypothesis), k))
        proved = self._claim(general, place, "join", first, self._add(then), method=method)
        self._claim(
            self.goal, place, "join", Citation(proved, tuple(d.args[0] for d in others)), *carried
        )


def memberships(guards: Sequence[Term], place: Place) -> list[Fact]:
    """What sorts with parameters say of their variables. Like any sort, every step may use it."""
    return [
        Fact(each, place, supposed=True, background=True) for each in guards if each is not TRUE
    ]


def _each(sort: Term, guard: Term) -> str:
    return f"`{show(sort)}`" + ("" if guard is TRUE else f" with `{show(guard)}`")


def new_label(reader: Expressions, scope: Premises, token: Node) -> str:
    label = reader.name(token)
    if any(fact.label == label for fact in scope.facts):
        raise reader.source.error(token, f"a fact in scope is already named `{label}`")
    return label


def _quantified(formula: Term) -> list[Term]:
    """The declarations that a fact can be instantiated at, in order."""
    opened = unfold(formula)
    if opened.op == "implies" or (opened.op == "and" and opened.args[0].op == "defined"):
        return _quantified(opened.args[-1])
    if opened.op != "forall":
        return []
    return [opened.args[0].args[0], *_quantified(opened.args[0].args[1])]
