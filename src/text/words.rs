//! Splits and quotes command lines, sorts names, and writes C++ string literals.

use std::cmp::Ordering;

/// Splits at whitespace, except inside single or double quotes. Returns `None` if a quote is not closed.
pub(crate) fn split_words(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in text.chars() {
        match quote {
            Some(open) if open == character => quote = None,
            None if character.is_whitespace() => words.extend(word.take()),
            None if matches!(character, '"' | '\'') => {
                (quote, word) = (Some(character), word.or(Some(String::new())))
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// Quotes `word` so that both a shell and [`split_words`] read it as one argument.
pub(crate) fn shell_word(word: &str) -> String {
    let plain = |character: char| character.is_alphanumeric() || "_-./=:,+@%".contains(character);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', "'\"'\"'"))
    }
}

/// Quotes `word` in a command that the user may type. The shells of Windows all accept only double quotes.
pub(crate) fn typed_word(word: &str) -> String {
    let without_backslashes = word.replace('\\', "/");
    match shell_word(&without_backslashes) == without_backslashes {
        _ if !cfg!(windows) || word.contains(['"', '$', '`', '%']) => shell_word(word),
        true => word.to_owned(),
        false => format!("\"{word}\""),
    }
}

/// Compares names so that numbers sort by value: `2` comes before `10`.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            let digits = &piece[piece.iter().take_while(|&&byte| byte == b'0').count()..];
            (if piece[0].is_ascii_digit() { b'0' } else { piece[0] }, digits.len(), digits)
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// A C++ string literal that escapes every byte with a special meaning, as in a trigraph or a template's
/// `{{`.
pub(crate) fn cpp_string(text: &[u8]) -> String {
    let byte = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\?{".contains(&byte) => char::from(byte).to_string(),
        b'\n' => "\\n".to_owned(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.iter().map(byte).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_quoted_words_returns_the_same_words() {
        let words = ["gen.py", "my file", "it's", "", "$(x)", "n=1..5"];
        assert_eq!(split_words(&words.map(shell_word).join(" ")).unwrap(), words);
        assert_eq!(split_words("a 'b"), None);
    }

    #[test]
    fn numbers_sort_by_value() {
        let mut names = ["t10.in", "t2.in", "t1-10", "t1-9", "t02.in", "s"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["s", "t1-9", "t1-10", "t02.in", "t2.in", "t10.in"]);
    }
}
