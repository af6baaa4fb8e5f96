// Sets body.xml, the body of the HTML page, as a booklet. The author's text is only ever data.
#import "mathml.typ": elements, formula, plain

#let serif = ("New Computer Modern", "Noto Serif CJK SC", "Source Han Serif SC", "Songti SC", "SimSun")
#let sans = ("New Computer Modern", "Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei", "SimHei")
#let mono = ("DejaVu Sans Mono", "Noto Sans Mono CJK SC", "SimSun")
#let rule = 0.5pt + luma(40)

// A line of a sample or of code breaks anywhere, but only if it is too long.
#let verbatim(source) = layout(size => {
  set par(justify: false, leading: 0.5em)
  let columns = calc.floor(size.width / measure(raw("0")).width)
  let broken(line) = if line.len() <= columns { line } else {
    line.clusters().chunks(columns - 1).map(part => part.join()).join("↩\n")
  }
  raw(source.split("\n").map(broken).join("\n"), block: true)
})

#let picture(node) = context {
  let natural = measure(image(node.attrs.src))
  // A pixel is 0.75 points, as in a browser. An SVG file has real units.
  let wanted = if node.attrs.src.ends-with(".svg") { 1 } else { 0.75 }
  box(image(node.attrs.src, width: natural.width * calc.min(wanted, 15cm / natural.width, 9cm / natural.height)))
}

#let sample(node) = {
  let sides = elements(node).map(side => elements(side).map(plain))
  let boxes(sides) = table(
    columns: (1fr,) * sides.len(),
    stroke: (x, y) => if y > 0 { rule },
    inset: (x, y) => if y > 0 { 6pt } else { (bottom: 5pt, right: 6pt) },
    table.header(..sides.map(side => text(font: sans, weight: "bold", side.first()))),
    ..sides.map(side => verbatim(side.last())),
  )
  let is-long = sides.any(side => side.last().split("\n").len() > 25 or side.last().len() > 1500)
  for row in if "narrow" in node.attrs.class { (sides,) } else { sides.chunks(1) } {
    block(above: 1.4em, breakable: is-long, boxes(row))
  }
}

#let show-node(node) = {
  if type(node) == str {
    // Between Chinese characters, a line break is not a space.
    return node.replace(regex("([\\p{Han}，。；：、])\\n"), found => found.captures.first()).replace(regex("[ \\t\\n]+"), " ")
  }
  let tag = node.tag
  let holds-blocks = elements(node).any(it => it.tag in ("p", "ul", "ol"))
  let is-gap(child) = holds-blocks and type(child) == str and child.trim() == ""
  let inner(node) = [#node.children.filter(child => not is-gap(child)).map(show-node).join()]
  let class = node.attrs.at("class", default: "")
  if tag == "math" { formula(node) }
  else if tag == "img" { picture(node) }
  else if tag == "p" and class == "subtitle" { align(center, text(14pt, inner(node))) }
  else if tag == "p" and elements(node).any(it => it.tag == "img") and plain(node).trim() == "" { align(center, inner(node)) }
  else if tag == "p" { parbreak() + inner(node) + parbreak() }
  else if class == "title" { heading(level: 1, inner(node)) }
  else if tag in ("h1", "h2") { heading(level: 2, inner(node)) }
  else if tag in ("h3", "h4", "h5", "h6") { heading(level: 3, inner(node)) }
  else if tag == "em" { emph(inner(node)) }
  else if tag == "strong" { strong(inner(node)) }
  else if tag == "del" { strike(inner(node)) }
  else if tag == "code" { raw(plain(node)) }
  else if tag == "pre" { block(width: 100%, stroke: rule, inset: 6pt, verbatim(plain(node).trim("\n", at: end))) }
  else if tag == "a" and node.attrs.at("href", default: "").contains(":") { link(node.attrs.href, inner(node)) }
  else if tag == "br" { linebreak() }
  else if tag == "hr" { line(length: 100%, stroke: rule) }
  else if tag == "blockquote" { pad(left: 2em, inner(node)) }
  else if tag == "ul" { list(..elements(node).map(show-node)) }
  else if tag == "ol" { enum(start: int(node.attrs.at("start", default: "1")), ..elements(node).map(show-node)) }
  else if "sample" in class { sample(node) }
  else if tag == "dl" {
    let cell(it) = if it.tag == "dt" { text(luma(70), show-node(it)) } else { show-node(it) + h(1em) }
    let facts = grid(columns: 4, column-gutter: 0.8em, row-gutter: 0.65em, align: (right, left), ..elements(node).map(cell))
    block(width: 100%, below: 1.6em, align(center, text(10pt, facts)))
  } else if tag == "table" {
    let rows = elements(node).map(part => if part.tag == "tr" { part } else { elements(part) }).flatten()
    let cell(it) = {
      let style = it.attrs.at("style", default: "")
      let side = if "center" in style { center } else if "right" in style { right } else { left }
      table.cell(align: side + horizon, if it.tag == "th" { strong(show-node(it)) } else { show-node(it) })
    }
    let (first, ..others) = rows.map(row => elements(row).map(cell))
    let is-wide = first.len() > 6
    set par(justify: false)
    set text(if is-wide { 9pt } else { 10.5pt })
    let columns = if class != "problems" or is-wide { first.len() }
      else if rows.len() == 9 and plain(elements(rows.first()).last()).len() < 8 { (auto,) + (1fr,) * (first.len() - 1) }
      else { (auto, 1fr) + (auto,) * (first.len() - 2) }
    let body = table(columns: columns, stroke: rule, inset: (x: 7pt, y: 6pt), table.header(..first), ..others.flatten())
    block(width: 100%, breakable: rows.len() > 15, spacing: if class == "problems" { 3em } else { 1.2em }, align(center, body))
  } else { inner(node) }
}

#let parts = elements(xml("body.xml").first())
#let title-of(part) = plain(elements(part).first())
#let language-of(part) = if part.attrs.lang.len() >= 2 { lower(part.attrs.lang.slice(0, 2)) } else { "en" }
#let has-cover = parts.first().tag == "header"

#set document(title: title-of(parts.first()), date: none)
#set text(font: serif, size: 11pt)
#set par(justify: true, leading: 0.7em, spacing: 1em)
#set list(indent: 1em)
#set enum(indent: 1em)
#show raw: set text(font: mono, size: 9.5pt)
#show math.equation: set text(font: ("New Computer Modern Math",) + serif)
#show strong: set text(font: sans)
#show heading: set text(font: sans)
#show heading.where(level: 2): set block(above: 1.5em, below: 0.9em)
#show heading.where(level: 2): set text(13pt)

#for part in parts {
  let (is-cover, is-chinese) = (part.tag == "header", language-of(part) == "zh")
  let header = {
    set text(9pt)
    block(width: 100%, stroke: (bottom: rule), inset: (bottom: 4pt), [#title-of(parts.first()) #h(1fr) #title-of(part)])
  }
  let footer = context {
    let (number, last) = (counter(page).get().first(), counter(page).final().first())
    align(center, text(9pt, if is-chinese [第 #number 页　共 #last 页] else [Page #number of #last]))
  }
  set text(lang: language-of(part))
  set par(leading: 0.85em, first-line-indent: (amount: 2em, all: true)) if is-chinese
  show list: set par(first-line-indent: 0em)
  show enum: set par(first-line-indent: 0em)
  show table: set par(first-line-indent: 0em)
  show heading.where(level: 1): it => block(width: 100%, below: 1.1em, align(center, text(if is-cover { 24pt } else { 18pt }, it.body)))
  page(paper: "a4", margin: 2.4cm, header: if has-cover and not is-cover { header }, footer: if not is-cover { footer }, {
    if is-cover { v(2.2cm) }
    elements(part).map(show-node).join()
  })
}
