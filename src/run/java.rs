//! What a Java source must be called, and which of its classes starts it.

pub(super) struct Outline {
    /// The name that the compiler demands of the file, without `.java`.
    pub(super) file_stem: String,
    /// With its package, as the `java` command wants it.
    pub(super) main_class: String,
}

pub(super) fn outline(source: &str) -> Outline {
    let tokens = tokens(source);
    let package = match tokens.split_first() {
        Some((&"package", rest)) => rest.split(|&token| token == ";").next().unwrap_or(rest).concat() + ".",
        _ => String::new(),
    };
    // One entry for each open brace: the type that it opens, if it opens one.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public, mut public_type, mut mains) = (None, false, None, Vec::new());
    for (at, &token) in tokens.iter().enumerate() {
        let ahead = |steps: usize| tokens.get(at + steps).copied().unwrap_or_default();
        match token {
            "public" if scopes.is_empty() => is_public = true,
            "class" | "interface" | "enum" | "record" if ahead(1).starts_with(is_word_character) => {
                declared = Some(ahead(1));
                if std::mem::take(&mut is_public) {
                    public_type = public_type.or(declared);
                }
            }
            "{" => scopes.push(declared.take()),
            "}" => drop(scopes.pop()),
            "void" if (ahead(1), ahead(2)) == ("main", "(") && scopes.len() < 16 => {
                let takes_strings =
                    (3..9).map(ahead).take_while(|&next| next != ")").any(|next| next == "String");
                let path = scopes.iter().copied().collect::<Option<Vec<_>>>().filter(|path| !path.is_empty());
                mains.extend(path.map(|path| (takes_strings, path.join("$"))));
            }
            _ => {}
        }
    }
    let file_stem = public_type.unwrap_or("Main");
    let best = mains.iter().min_by_key(|(takes_strings, class)| (!takes_strings, class != file_stem));
    let main_class = best.map_or(file_stem, |(_, class)| class);
    Outline { file_stem: file_stem.to_owned(), main_class: format!("{package}{main_class}") }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// Words and punctuation, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((opening, closing)) = skipped.iter().find(|(opening, _)| rest.starts_with(opening)) {
            rest = &rest[opening.len()..];
            while !rest.is_empty() && !rest.starts_with(closing) {
                let mut characters = rest.chars();
                if characters.next() == Some('\\') && first != '/' {
                    characters.next();
                }
                rest = characters.as_str();
            }
            rest = rest.strip_prefix(closing).unwrap_or(rest);
            continue;
        }
        let word = rest.find(|character| !is_word_character(character)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(first.len_utf8()));
        tokens.extend((!first.is_whitespace()).then_some(token));
        rest = after;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_wherever_it_is() {
        let main = "public static void main(String[] a) {}";
        for (source, file_stem, main_class) in [
            (
                format!("/* public class X {{ */ package a . b; public final class P {{ {main} }}"),
                "P",
                "a.b.P",
            ),
            (
                format!("class In {{ char c = '}}'; String s = \"\\\"}}\"; }} class S {{ {main} }}"),
                "Main",
                "S",
            ),
            (format!("public class A {{ Class<?> c = A.class; static class B {{ {main} }} }}"), "A", "A$B"),
            (format!("class T {{ {main} }} // \\\npublic class U {{ {main} }}"), "U", "U"),
            (format!("public class V {{ void main() {{}} }} class W {{ {main} }}"), "V", "W"),
            ("}} \"".to_owned(), "Main", "Main"),
        ] {
            let outline = outline(&source);
            assert_eq!((&*outline.file_stem, &*outline.main_class), (file_stem, main_class), "{source}");
        }
    }
}
