//! Chinese for the verdicts, and for the messages that contestants see most often.
//!
//! Results are cached and merged with their English messages, so a page translates those. A message without
//! a pattern here, such as one from a problem's own checker, is shown as it is.

use crate::verdict::Verdict;

pub(super) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "答案正确",
        Verdict::WrongAnswer => "答案错误",
        Verdict::PresentationError => "格式错误",
        Verdict::TimeLimit => "超过时间限制",
        Verdict::MemoryLimit => "超过内存限制",
        Verdict::OutputLimit => "输出过多",
        Verdict::RuntimeError => "运行时错误",
        Verdict::CompileError => "编译错误",
        Verdict::JudgeError => "评测出错",
    }
}

/// Each `*` of the English stands for any text. The Chinese has those texts as `①`, `②` and `③`, translated
/// in turn. The first pattern that matches a whole message is used.
const PATTERNS: &[(&str, &str)] = &[
    ("input", "输入"),
    ("expected", "标准答案"),
    ("printed", "你的输出"),
    ("why", "原因"),
    ("alone", "单独运行"),
    ("overall", "总体"),
    ("dialogue", "交互过程"),
    ("stderr", "错误输出"),
    ("hint", "提示"),
    ("(nothing)", "（空）"),
    ("the end of the file", "文件末尾"),
    ("the end of the line", "行末"),
    ("no reason was given", "检查器没有给出原因"),
    ("in pass *: *", "第 ① 轮：②"),
    ("*% of the points: *", "得到 ①% 的分数：②"),
    ("read the empty standard input instead of *, and *", "没有读取 ①，而是读了空的标准输入；②"),
    ("line *, column *: *", "第 ① 行第 ② 列：③"),
    ("case *: *", "第 ① 组数据：②"),
    ("expected *, found *", "应为 ①，实际为 ②"),
    ("used * of CPU time; the limit is *", "用时 ①，时间限制为 ②"),
    (
        "was still waiting or sleeping after * of wall time, and used * of CPU time",
        "等待了 ① 仍未结束（CPU 用时 ②）",
    ),
    ("needed more than * of memory", "使用的内存超过 ①"),
    ("printed more than *", "输出超过 ①"),
    ("exited with code *", "程序的返回值为 ①"),
    ("was killed by SIGSEGV (*)", "段错误（SIGSEGV）：非法访问内存，常见原因是数组越界或递归过深"),
    ("was killed by SIGABRT (*)", "异常终止（SIGABRT）：断言失败、未捕获的异常或堆被破坏"),
    ("was killed by SIGFPE (*)", "算术错误（SIGFPE）：整数除以零或对零取模"),
    ("was killed by SIGILL (*)", "非法指令（SIGILL）：常见原因是有返回值的函数缺少 return"),
    ("was killed by SIGTRAP (*)", "陷阱（SIGTRAP）：常见原因是有返回值的函数缺少 return"),
    ("was killed by ACCESS_VIOLATION (*)", "非法访问内存（ACCESS_VIOLATION）：常见原因是数组越界"),
    ("was killed by STACK_OVERFLOW (*)", "栈溢出（STACK_OVERFLOW）：递归过深，或局部数组过大"),
    ("was killed by INTEGER_DIVIDE_BY_ZERO (*)", "算术错误（INTEGER_DIVIDE_BY_ZERO）：整数除以零或对零取模"),
    ("was killed by *", "异常终止：①"),
    ("wrote * instead of *; letter case matters", "写入了 ①，应写入 ②；注意大小写"),
    ("wrote * instead of *", "写入了 ①，应写入 ②"),
    ("printed to standard output instead of writing *", "输出到了标准输出，应写入 ①"),
    ("did not create the output file *", "没有生成输出文件 ①"),
    ("the submission has no file *", "没有提交文件 ①"),
    (
        "this problem uses the file *, but the source does not name it",
        "本题使用文件 ①，但源程序中没有这个文件名",
    ),
    (
        "it printed nothing, and line * uses *. The judge*",
        "程序没有输出，而第 ① 行使用了 ②。本题使用标准输入输出，不要打开文件",
    ),
    (
        "the output is correct, but the exit code is not 0; return 0 from main",
        "输出正确，但返回值不是 0；main 函数应返回 0",
    ),
    ("ICPC judges run Python with PyPy*", "ICPC 的评测机用 PyPy 运行 Python，通常更快"),
    ("this case also fails when it is the only one", "只保留这一组数据时仍然出错"),
    (
        "this case passes when it is the only one*",
        "只保留这一组数据时可以通过，说明受到了前面数据的影响；多组数据要清空变量",
    ),
    ("the output is empty", "输出为空"),
    ("no output was expected", "不应有输出"),
    ("only white space differs: *", "只有空白字符不同"),
    ("only letter case differs", "只有大小写不同"),
    ("the same values are in a different order", "数值相同，但顺序不同"),
    ("the output stops early, after * of * *", "输出不完整：应有 ② 项，只有 ① 项"),
    ("the output is correct except for * at the end, from line *: *", "从第 ② 行起多输出了内容，其余正确：③"),
    (
        "the output is correct except for *, from line *: *",
        "第 ② 行起有多余的内容（可能是调试输出），其余正确：③",
    ),
    ("* number* equal in value, but written differently", "有 ① 个数的数值相同，但写法不同"),
    ("* number* off by *, too large", "有 ① 个数偏大 ③"),
    ("* number* off by *, too small", "有 ① 个数偏小 ③"),
    ("* number* off by up to *", "有 ① 个数不对，最多相差 ③"),
];

/// The texts that the stars of a pattern stand for.
fn matched<'a>(pattern: &str, message: &'a str) -> Option<Vec<&'a str>> {
    let Some((start, inner)) = pattern.split_once('*') else { return (pattern == message).then(Vec::new) };
    let (inner, end) = inner.rsplit_once('*').map_or((None, inner), |(inner, end)| (Some(inner), end));
    let (mut rest, mut texts) = (message.strip_prefix(start)?.strip_suffix(end)?, Vec::new());
    for separator in inner.into_iter().flat_map(|inner| inner.split('*')) {
        let (text, after) = rest.split_once(separator)?;
        texts.push(text);
        rest = after;
    }
    texts.push(rest);
    Some(texts)
}

pub(super) fn message(english: &str) -> String {
    // Quoted text comes from a program or from a test.
    let found = PATTERNS.iter().find_map(|(pattern, chinese)| Some((matched(pattern, english)?, chinese)));
    let Some((texts, chinese)) = found.filter(|_| !english.starts_with('"')) else {
        return english.to_owned();
    };
    let translate = |character: char| match "①②③".chars().position(|mark| mark == character) {
        Some(index) => message(texts[index]),
        None => character.to_string(),
    };
    chinese.chars().map(translate).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_a_message_are_translated_but_quoted_output_is_not() {
        let english = "line 2, column 1: expected \"input\", found the end of the file";
        assert_eq!(message(english), "第 2 行第 1 列：应为 \"input\"，实际为 文件末尾");
        assert_eq!(message("the tree is not connected"), "the tree is not connected");
        for (pattern, _) in PATTERNS {
            assert!(message(&pattern.replace('*', "7")).contains(crate::text::is_han), "{pattern}");
        }
    }
}
