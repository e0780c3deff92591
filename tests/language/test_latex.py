"""A formula in LaTeX is the same term as its plain form, or is refused with the reason."""

import pytest

from metricfair_sym import check
from metricfair_sym.errors import InputError
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.language.modules import Loader
from metricfair_sym.language.source import Source
from metricfair_sym.report.terminal import report_lines


def rows(table):
    return [[cell.strip() for cell in line.split(" ;; ")] for line in table.strip().splitlines()]


def claim(text):
    return ClaimReader(functions=True).statement(text, [])[1]


def shown(text):
    head = r"""lemma a fix n j : nat, x w : 1..n -> real, A : 1..n -> 1..n -> real, C : classifier,
        p : 1..n -> classifier, d : metric, u v : individual, f : real -> real,
        b \varepsilon $\alpha_1$ \hat{q} \mathrm{PPV} : real show """
    return Loader().read(Source("mine", head + text)).results[-1].statement.args[2]


@pytest.mark.parametrize(
    ("latex", "plain"),
    rows(r"""
    e^\epsilon \ge \mathrm{e}^{-x} ;; exp(epsilon) >= exp(-x)
    q(1-q) \leq \tfrac13 ;; q*(1 - q) <= 1/3
    y^32 = 2\pi r ;; y^3*2 = 2*pi*r
    \log^2 x < \log x^2 \log_2 y ;; log(x)^2 < log(x^2)*(log(y)/log(2))
    \bigl||a| - |b|\bigr| \le |a||b| + 2|c| ;; abs(abs(a) - abs(b)) <= abs(a)*abs(b) + 2*abs(c)
    x^* + x' + \hat p_1 = x_{\max}^2 ;; x_star + x' + p_hat_1 = x_max^2
    n! \ge \binom{n}{2} ;; factorial(n) >= binomial(n, 2)
    2^{(n+1)} > 0 ;; 2^(n + 1) > 0
    {\rm St}_i^{-1} < s_{\rm b}^- ;; St_i^(-1) < s_minus_b
    \sum_{i=1}^n i^2 + b > 0 ;; sum(i in 1..n: i^2) + b > 0
    \sum_{1 \le i < j \le n} ij > 0 ;; sum(i in 1..n, j in i + 1..n: i*j) > 0
    \max_{i \in \{0, \dots, n\}} 2i > 0 ;; max(i in 0..n: 2*i) > 0
    \mathbb{1}\{x > t\} \le e^{x-t} ;; (if x > t then 1 else 0) <= exp(x - t)
    \mathbf{1}_{(x+1)y > 0} x < 1 ;; (if (x + 1)*y > 0 then 1 else 0)*x < 1
    {n \choose 2} > {a + b \over c} ;; binomial(n, 2) > (a + b)/c
    [x - 1]_+^2 > (-x)^{+} ;; max(x - 1, 0)^2 > max(-x, 0)
    \textcolor{red}{a} < \mleft(b\mright) \tag{by Lemma 2} ;; a < b
    a \stackrel{\small (d)}{=} b \quad \text{by the law of large numbers} ;; a = b
    x, y > 0 ;; x > 0 and y > 0
    x \in (0, 1] ;; 0 < x <= 1
    x \in [0, \infty) ;; 0 <= x
    x \notin \{0, 1\} ;; not (x = 0 or x = 1)
    x \not< 1{,}000 \cdot 5\% ;; not x < 1000*(5/100)
    x^2 \ge x \quad \text{if } x \ge 1. ;; x >= 1 -> x^2 >= x
    x^2 > 0, \quad \text{for all $x > 0$} ;; forall x: x > 0 -> x^2 > 0
    a < b \text{ and } b \le c < d ;; a < b and b <= c < d
    a \stackrel{(i)}{\le} \underbrace{b + c}_{\ge 0} \quad \text{by Jensen} ;; a <= b + c
    a < b \qquad (\text{Jensen}) \label{x} ;; a < b
    y = \begin{cases} x & x > 0 \\ -x & \text{else} \end{cases} ;; y = (if x > 0 then x else -x)
    """),
)
def test_a_claim_reads_as_its_plain_form(latex, plain):
    assert claim(f"${latex}$") is claim(plain)
    assert "\\" not in latex or claim(latex) is claim(plain)


@pytest.mark.parametrize(
    ("latex", "plain"),
    rows(r"""
    $\sum_{i \in [n]} w_i (1 - x_i)^2 > x_{n-1}$ ;; sum(i in 1..n: w(i)*(1 - x(i))^2) > x(n - 1)
    $\sum_{i=1, i \ne j}^n A_{ij} > 0$ ;; sum(i in 1..n if i != j: A(i, j)) > 0
    $p_j(u)(1 - C(v)) \le e^{d(u,v)}$ ;; p(j, u)*(1 - C(v)) <= exp(d(u, v))
    forall s t: $C(s) \le C(t)$ ;; forall s t: C(s) <= C(t)
    $x_i > 0 \quad \forall i \in [n]$ ;; forall i in 1..n: x(i) > 0
    $\hat q \alpha_1 \varepsilon$ < $PPV$ ;; q_hat*alpha_1*epsilon < PPV
    """),
)
def test_a_formula_is_read_in_its_scope(latex, plain):
    assert shown(latex) is shown(plain)


@pytest.mark.parametrize(
    ("latex", "cause"),
    rows(r"""
    a/bc > 0 ;; `a/(b c)` or `(a/b) c`
    \exp x y > 0 ;; `\exp(x y)` or `(\exp x) y`
    \log x / 2 > 0 ;; may mean
    \log(x)^2 > 0 ;; may mean
    2\frac12 > 0 ;; may mean
    \frac{d}{dx} x > 0 ;; derivative
    x^{(i)} > 0 ;; label
    e^-x > 0 ;; only this sign
    x^2 \ge x \quad \text{integer x} ;; condition
    x < 1 \tag{if $x < 0$} ;; may carry a condition
    \mathrm{d}x > 0 ;; differential
    T^m_i > 0 ;; label
    V^{\pi_K} > 0 ;; label
    \mathbf{x} \cdot y > 0 ;; vector
    x^\top y > 0 ;; vectors
    f^{-1}(x) > 0 ;; function or a factor
    f(x + y) > 0 ;; function or a factor
    d(u, v) > 0 ;; function or a factor
    x = O(n) ;; hides a constant
    \sum_i i > 0 ;; both limits
    \sum_{i \ne j} i > 0 ;; both limits
    \max_i i > 0 ;; both limits
    \sum i > 0 ;; both limits
    \sum_{i=1}^n 1 + i > 0 ;; ends before here
    \sum_{i=1}^n x_i > 0 ;; declared as a function
    \prod_{i=1}^n i c > 0 ;; last factor
    x_{i+1} > 0 ;; declared as a function
    |a|b|c| > 0 ;; two ways
    \|x\| > 0 ;; norm
    a \mid b ;; divides
    \Pr[X > 0] < 1 ;; probability
    \mathbb{E}[X] < 1 ;; expectation
    a \pm b > 0 ;; two formulas
    a \approx b ;; no exact claim
    x^2 > x \quad (x > 1) ;; gap
    x^2 > x, \quad x > 1 ;; condition
    x^2 > x \quad \text{for large x} ;; condition
    0 < x, y < 1 ;; both names
    x < 1{,}5 ;; decimal comma
    x \stackrel{d}{=} -x ;; may change the relation
    x < 1 \tag{$x < 0$} ;; may carry a condition
    x < 1 \quad \text{under independence} ;; may carry a condition
    \frac{TP}{TP + FN} < 1 ;; `\mathrm{TP}`
    \mathbf{1} x < 1 ;; indicator
    x < 5% + y ;; comment
    log(x) < x ;; may mean
    2{a + b} > 0 ;; braces
    \epsilon < \varepsilon ;; would both be read
    \mathcal A < A ;; would both be read
    """),
)
def test_what_is_unclear_is_refused(latex, cause):
    with pytest.raises(InputError) as error:
        claim(f"${latex}$")
    assert cause in error.value.cause


@pytest.mark.parametrize(
    "latex", [r"$f^{-1}(b) > 0$", "$x_j(b) > 0$", r"$\epsilon > 0$", r"sum(i in 1..n: $b_i$) > 0"]
)
def test_what_is_unclear_in_a_scope_is_refused(latex):
    with pytest.raises(InputError, match=r"inverse|no more|both be read|has an index"):
        shown(latex)


def test_a_refusal_is_at_its_own_line_and_column():
    with pytest.raises(InputError) as error:
        claim("$a +\n b \\pm c > 0$")
    assert (error.value.place.line, error.value.place.column) == (2, 4)


@pytest.mark.parametrize(
    "latex", ["{" * 999 + "x" + "}" * 999, "x+" * 20_000 + "x"], ids=["deep", "long"]
)
def test_the_limits(latex):
    with pytest.raises(InputError, match="past the limit"):
        claim(f"${latex} > 0$")


@pytest.mark.slow
def test_a_report_shows_the_reading(tmp_path):
    path = tmp_path / "a.proof"
    path.write_text(r"lemma a fix x : real show $2x^2 \ge 0$ proof have $xx \ge 0$ qed")
    report = "\n".join(report_lines(check(path)))
    assert "2*x^2 >= 0" in report
    assert "read as x*x >= 0" in report
