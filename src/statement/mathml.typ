// Sets the MathML that Cairn made from a TeX formula.

#let elements(node) = node.children.filter(child => type(child) == dictionary)

#let plain(node) = if type(node) == str { node } else { node.children.map(plain).sum(default: "") }

#let length(value) = {
  let found = value.match(regex("^(-?[0-9]*\\.?[0-9]+)([a-z]*)$"))
  let units = (em: 1em, rem: 1em, ex: 0.43em, pt: 1pt, px: 0.75pt, cm: 1cm, mm: 1mm, "in": 1in)
  if found == none { 0pt } else { float(found.captures.first()) * units.at(found.captures.last(), default: 1em) }
}

// A symbol gets its spacing and its italics from Typst. A string would be set as a word.
#let letter(name) = if name.clusters().len() == 1 { $#symbol(name)$.body } else { math.upright(text(name)) }

#let operator(node) = {
  let name = plain(node)
  if name.match(regex("^[\\u{2061}-\\u{2064}]*$")) != none { return [] }
  let (before, after) = ("lspace", "rspace").map(side => node.attrs.at(side, default: none))
  if "minsize" in node.attrs { return math.stretch(letter(name), size: length(node.attrs.minsize)) }
  if name.clusters().len() > 1 { return math.op(name, limits: "movablelimits" in node.attrs) }
  if name == "." { return math.class("normal", letter(name)) + if after != none { h(length(after)) } }
  if before == "0" and after == "0" and name in ("|", "‖", "/", "!", "−", "+", "∗") { math.class("normal", letter(name)) }
  else { letter(name) }
}

#let accents = ("¯": "\u{304}", "^": "\u{302}", "ˆ": "\u{302}", "~": "\u{303}", "˜": "\u{303}", "˙": "\u{307}", "¨": "\u{308}", "→": "\u{20d7}")

#let convert(node) = {
  let (tag, attrs) = (node.tag, node.attrs)
  if tag == "mo" { return operator(node) }
  if tag == "mi" { return if "mathvariant" in attrs { math.upright(letter(plain(node))) } else { letter(plain(node)) } }
  if tag == "mn" { return text(plain(node)) }
  if tag == "mspace" { return if "width" in attrs { h(length(attrs.width)) } else { [] } }
  if tag == "mtext" {
    let (words, style) = (plain(node), elements(node).map(it => it.tag))
    return if "code" in style { raw(words) } else if "b" in style { math.bold(text(words)) }
      else if "i" in style { math.italic(text(words)) } else { math.upright(text(words)) }
  }
  let children = elements(node)
  if tag == "mtable" {
    let rows = children.map(elements)
    let side(cell) = {
      let style = cell.attrs.at("style", default: "")
      if "align: left" in style { left } else if "align: right" in style { right } else { center }
    }
    let is-aligned = attrs.at("displaystyle", default: "") == "true"
    let cell(it) = grid.cell(align: side(it) + horizon, math.equation(if is-aligned { math.display(convert(it)) } else { convert(it) }))
    let width = calc.max(1, ..rows.map(row => row.len()))
    let cells = rows.map(row => row.map(cell) + ([],) * (width - row.len())).flatten()
    let gutter = if is-aligned { 0.28em } else { 1em }
    return math.mat(delim: none, (box(grid(columns: width, column-gutter: gutter, row-gutter: 0.8em, ..cells)),))
  }
  let parts = children.map(convert)
  let row = [#parts.join()]
  let is-fence(child) = child.tag == "mo" and child.attrs.at("stretchy", default: "true") == "true" and plain(child) in "([{|‖⌊⌈⟨⟩⌉⌋}])\u{2063}"
  let mark = if parts.len() == 2 and children.last().tag == "mo" { plain(children.last()) }
  if tag == "msub" { math.attach(parts.at(0), br: parts.at(1)) }
  else if tag == "msup" and mark in ("′", "″", "‴") { math.attach(parts.at(0), tr: math.primes(("′", "″", "‴").position(it => it == mark) + 1)) }
  else if tag == "msup" { math.attach(parts.at(0), tr: parts.at(1)) }
  else if tag == "msubsup" { math.attach(parts.at(0), br: parts.at(1), tr: parts.at(2)) }
  else if tag == "mover" and mark in ("\u{332}", "‾", "\u{305}", "_") { math.overline(parts.at(0)) }
  else if tag == "munder" and mark in ("\u{332}", "‾", "_") { math.underline(parts.at(0)) }
  else if tag == "mover" and mark == "⏞" { math.overbrace(parts.at(0)) }
  else if tag == "munder" and mark == "⏟" { math.underbrace(parts.at(0)) }
  else if tag == "mover" and "accent" in attrs and mark != none and mark.codepoints().len() == 1 {
    math.accent(parts.at(0), accents.at(mark, default: mark))
  } else if tag in ("munder", "mover", "munderover") {
    // Typst moves the limits of a sum beside it in a line of text, as TeX does.
    let is-movable = children.first().tag == "mo" and (plain(children.first()) in "∑∏∐⋃⋂⋁⋀⨁⨂" or "movablelimits" in children.first().attrs)
    let base = if is-movable { parts.at(0) } else { math.limits(parts.at(0)) }
    math.attach(base, b: if tag != "mover" { parts.at(1) }, t: if tag != "munder" { parts.last() })
  } else if tag == "mfrac" {
    let fraction = if attrs.at("linethickness", default: "") == "0" { math.vec(delim: none, ..parts) } else { math.frac(..parts) }
    if attrs.at("displaystyle", default: "") == "true" { math.display(fraction) } else { fraction }
  } else if tag == "msqrt" { math.sqrt(row) }
  else if tag == "mroot" { math.root(parts.at(1), parts.at(0)) }
  else if tag == "mmultiscripts" { math.attach(parts.at(0), bl: parts.at(-2), tl: parts.at(-1)) }
  else if tag == "mphantom" { hide(row) }
  else if tag == "menclose" { math.cancel(row) }
  else if children.len() > 1 and is-fence(children.first()) and is-fence(children.last()) { math.lr(row) }
  else if attrs.at("displaystyle", default: "") == "true" { math.display(row) }
  else {
    let colour = attrs.at("style", default: "").match(regex("color: ?(#[0-9A-Fa-f]{6})"))
    if colour == none { row } else { text(rgb(colour.captures.first()), row) }
  }
}

#let formula(node) = math.equation(convert(node), block: node.attrs.at("display", default: "") == "block")
