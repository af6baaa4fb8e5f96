//! Output specs that use every part of the language, each with an input and the rulings for some outputs.

use crate::check::Status::{
    self, Accepted as AC, JuryFailure as JE, PresentationError as PE, WrongAnswer as WA,
};

pub(super) struct Example {
    pub(super) input_spec: &'static str,
    pub(super) spec: &'static str,
    pub(super) input: &'static str,
    pub(super) answer: &'static str,
    /// Outputs, each with its status and a part of its message.
    pub(super) outputs: &'static [(&'static str, Status, &'static str)],
}

pub(super) const PATH: &str = r#"either "-1" or {
  k: 1..n
  path[k]: 1..n
  assert path[1] == 1 and path[k] == n
  assert all i in 2..k: edge(path[i-1], path[i]) else "there is no such edge"
  minimize sum(i in 2..k: edge(path[i-1], path[i]).w)
}"#;

pub(super) const EXAMPLES: &[Example] = &[
    Example {
        input_spec: "T: 1..9\ncases T {\n  n m: 0..9\n  graph n m { u v: 1..n, w: 1..9 }\n}",
        spec: PATH,
        input: "3\n4 5\n1 2 1\n2 4 2\n1 3 2\n4 3 1\n4 3 7\n2 0\n3 3\n1 2 1\n2 3 1\n1 3 5\n",
        answer: "3\n1 2 4\n-1\n2\n1 3\n",
        outputs: &[
            ("3 1 3 4 -1\r\n\r\n2 1\t3", AC, "3 cases"),
            ("2 1 4 -1 2 1 3", WA, "case 1: path[1]=1, path[2]=4: there is no such edge"),
            ("3 2 2 4 -1 2 1 3", WA, "case 1: path[1]=2: `assert path[1] == 1 and path[k] == n` is false"),
            ("-1 -1 2 1 3", WA, "case 1: found \"-1\", but the jury has a solution"),
            ("3 1 2 4 2 1 2 2 1 3", WA, "case 2: path[1]=1, path[2]=2: there is no such edge"),
            ("3 1 2 4 -1 3 1 2 3", JE, "=2: the output is valid, and better than the jury's 5"),
            ("3 1 2 5", WA, "expected path[3] in 1..4, found 5"),
            ("3 1 x 4", PE, "case 1"),
            ("3 1 2 4 -1", WA, "case 3"),
            ("3 1 2 4 -1 2 1 3 0", WA, "expected nothing after the last answer"),
        ],
    },
    Example {
        input_spec: "n m: 0..9\ngraph n m directed { u v: 1..n }",
        spec: "place[n]: permutation\nassert all i in 1..m: place[u[i]] < place[v[i]]",
        input: "4 2\n1 2\n3 2\n",
        answer: "1 3 2 4\n",
        outputs: &[("3 4 2 1", AC, ""), ("1 2 3 4", WA, "place[3]=3"), ("1 2 1 4", WA, "place[3]")],
    },
    Example {
        input_spec: "n: 1..9\na[n]: 0..9",
        spec: "ignore case\nverdict: \"YES\" | \"NO\"\nsame verdict\nif verdict == \"YES\" {\n  b[1..n]: 0..9 nondecreasing\n\
               assert all i in 1..len(b): count(b, b[i]) <= count(a, b[i])\n  assert sum(b) == 6\n  maximize len(b)\n  minimize max(b)\n}",
        input: "6\n1 5 2 4 3 3\n",
        answer: "YES\n1 2 3\n",
        outputs: &[
            ("yes\n1 2 3", AC, ""),
            ("No", WA, "differs from the jury's \"YES\""),
            ("YES\n3 3", WA, "it is worse than the jury's 3"),
            ("YES\n2 2 2", WA, "count(b, 2)=3, count(a, 2)=1: "),
            ("MAYBE", PE, ""),
        ],
    },
    Example {
        input_spec: "a b: 1..9",
        spec: "x y: 0..9 real\nsame x within 1e-3\nassert abs(sqrt(x^2 + y*y) - a) <= 0.01 and y / x < 2.0",
        input: "5 3\n",
        answer: "3.0 4.0\n",
        outputs: &[
            ("3.002 4e0", AC, ""),
            ("3.01 4", WA, "differs"),
            ("3 4.1", WA, "y=4.1"),
            ("nan 4", PE, ""),
        ],
    },
    Example {
        input_spec: "n m: 1..9\ngraph n m { u v: 1..n, w: 1..9 }",
        spec: "e[n-1]: 1..m distinct\nlet part[n] = components(j in 1..n-1: u[e[j]], v[e[j]])\n\
               assert max(part) == 1 else \"the nodes are not connected\"\nmaximize sum(j in 1..n-1: w[e[j]])",
        input: "4 5\n1 2 3\n2 3 3\n1 3 3\n3 4 2\n4 1 1\n",
        answer: "1 2 4\n",
        outputs: &[
            ("4 3 1", AC, ""),
            ("1 2 3", WA, "not connected"),
            ("1 2 5", WA, "worse than the jury's 8"),
        ],
    },
    Example {
        input_spec: "n: 1..9\np[n]: permutation",
        spec: "repeat 0..5 until eof { x y: 1..n }\nlet from[n] = swaps(j in 1..len(x): x[j], y[j])\n\
               assert all i in 1..n: p[from[i]] == i",
        input: "3\n2 3 1\n",
        answer: "1 3\n2 3\n",
        outputs: &[("1 2\n1 3\n2 2\n", AC, ""), ("", WA, "p[1]=2"), ("1 3\n2", WA, "expected y")],
    },
    Example {
        input_spec: "h w: 1..5\nrepeat h { row: [.#]{w} }",
        spec: "s: [RD]{h+w-2}\nlet y[h+w-2] as i = (s[i] == 'D') + if i > 1 then y[i-1] else 1\n\
               assert all i in 1..h+w-2: row[y[i]][i + 2 - y[i]] == '.'",
        input: "3 3\n...\n.#.\n...\n",
        answer: "RRDD\n",
        outputs: &[("DDRR", AC, ""), ("RDRD", WA, "row[2][2]='#'"), ("RRRD", WA, "there is no row[1][4]")],
    },
    Example {
        input_spec: "n: 1..5\nrepeat n { name: [a-c]{1..3}, age: 1..9 }",
        spec: "either \"no pair\" or {\n  repeat 2 as k {\n    who: [a-c]{1..3}, years: 1..9\n\
               assert any j in 1..n: name[j] == who and age[j] == years\n  }\n  assert who[1] != who[2]\n  same years\n}",
        input: "4\nab 3\nc 3\nba 3\nc 5\n",
        answer: "ab 3\nc 3\n",
        outputs: &[
            ("c 3 ba 3", AC, ""),
            ("c 3 c 3", WA, "who[1]=\"c\""),
            ("c 3 a 3", WA, "row 2: who=\"a\""),
            ("ab 3 c 5", WA, "years[2]=5: it differs from the jury's 3"),
            ("no  pair", WA, "the jury has a solution"),
        ],
    },
    Example {
        input_spec: "n: 2..9\nd[n]: 1..9",
        spec: "tree n { a b: 1..n }\nassert all x in 1..n: count(a, x) + count(j in 1..n-1 where b[j] == x: 1) == d[x]",
        input: "5\n1 2 2 2 1\n",
        answer: "1 2\n2 3\n3 4\n4 5\n",
        outputs: &[
            ("1 4 4 3 2 3 5 2", AC, ""),
            ("1 5 2 3 3 4 4 2", WA, "cycle"),
            ("1 2 1 3 3 4 4 5", WA, "x=1"),
        ],
    },
    Example {
        input_spec: "n: 1..9",
        spec: "a[n]: 1..3\nlet before[n] as i = previous(a[i], i > 3)\nlet seen[n] as i = 1 + if before[i] > 0 then seen[before[i]] else 0\n\
               assert max(seen) <= 2",
        input: "6\n",
        answer: "1 2 3 1 2 3\n",
        outputs: &[("1 2 1 1 1 2", AC, ""), ("1 2 3 2 2 2", WA, "max(seen)=3")],
    },
    // The author of the spec is to blame for an index that the contestant did not choose.
    Example {
        input_spec: "n: 1..9\na[n]: 0..9",
        spec: "x: 0..9\nassert x != 5 or a[n+1] > 0\nassert 12 / x > 0",
        input: "2\n1 2\n",
        answer: "1\n",
        outputs: &[("5", JE, "there is no a[3]"), ("0", WA, "a divisor is 0")],
    },
];
