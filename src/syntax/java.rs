//! Finds the file name that a Java source must have, its main class, and the classes that it may use.

use std::collections::BTreeSet;

use super::scanner::{CodeToken, Syntax, TokenKind, tokens};

pub(crate) struct Outline {
    /// The name that the compiler requires for the file, without `.java`.
    pub(crate) file_stem: String,
    /// The name includes the package, as the `java` command requires.
    pub(crate) main_class: String,
    /// The folder of its package, such as `a/b/`.
    pub(crate) folder: String,
}

const TYPE_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];

fn package_folder(tokens: &[CodeToken]) -> String {
    let declaration = tokens.split_first().filter(|(first, _)| first.text == "package");
    let parts = declaration.map_or(&[][..], |(_, rest)| rest).iter().take_while(|token| token.text != ";");
    parts.filter(|token| token.kind == TokenKind::Word).map(|token| format!("{}/", token.text)).collect()
}

/// The files that may contain a class that the source uses, relative to the folder of the unnamed package.
pub(crate) fn possible_files(source: &str) -> BTreeSet<String> {
    let tokens = tokens(source, Syntax::Java);
    let own = tokens.windows(2).filter_map(|pair| match (pair[0].text, pair[1].text) {
        (keyword, name) if TYPE_KEYWORDS.contains(&keyword) => Some(name),
        (name, "=") => Some(name),
        _ => None,
    });
    let own: BTreeSet<_> = own.collect();
    let (mut folders, mut names, mut files) =
        (vec![package_folder(&tokens)], BTreeSet::new(), BTreeSet::new());
    let dotted_names = tokens.chunk_by(|token, next| token.text == "." || next.text == ".");
    for dotted in dotted_names.filter(|it| it[0].kind == TokenKind::Word && !own.contains(it[0].text)) {
        let parts: Vec<_> = dotted.iter().step_by(2).take(16).map(|token| token.text).collect();
        names.insert(parts[0]);
        match parts.split_last() {
            _ if ["java", "javax"].contains(&parts[0]) => {}
            Some((&"*", package)) if folders.len() < 16 => folders.push(package.join("/") + "/"),
            _ => {}
        }
        files.extend((2..=parts.len()).map(|count| parts[..count].join("/") + ".java"));
    }
    files.extend(
        folders.iter().flat_map(|folder| names.iter().map(move |name| format!("{folder}{name}.java"))),
    );
    files
}

pub(crate) fn outline(source: &str) -> Outline {
    let tokens = tokens(source, Syntax::Java);
    let folder = package_folder(&tokens);
    // Each open brace has an entry: the name of the type that it opens, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public, mut public_type, mut mains) = (None, false, None, Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let ahead = |steps: usize| tokens.get(at + steps).map_or("", |token| token.text);
        let has_name = tokens.get(at + 1).is_some_and(|next| next.kind == TokenKind::Word);
        match token.text {
            "public" if scopes.is_empty() => is_public = true,
            keyword if has_name && TYPE_KEYWORDS.contains(&keyword) => {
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
    Outline { file_stem: file_stem.to_owned(), main_class: folder.replace('/', ".") + main_class, folder }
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
