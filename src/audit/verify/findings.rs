//! The result of a check. These types are part of the JSON report, so their field names must not change.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    /// It may be intended. Only the author can know.
    Warning,
    Error,
}

#[derive(Clone, Serialize)]
pub(crate) struct Finding {
    /// A fixed name that is listed in docs/verify.md.
    pub(crate) name: &'static str,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) remedy: String,
    /// One of the problem's own programs fails, so the problem cannot be used for judging at all.
    #[serde(skip)]
    pub(crate) breaks_problem: bool,
}

impl Finding {
    /// Every finding must also be given a [`Finding::remedy`].
    pub(super) fn new(severity: Severity, name: &'static str, message: impl Into<String>) -> Self {
        Self { name, severity, message: message.into(), remedy: String::new(), breaks_problem: false }
    }

    pub(super) fn warning(name: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, name, message)
    }

    pub(super) fn error(name: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, name, message)
    }

    pub(super) fn broken(name: &'static str, message: impl Into<String>) -> Self {
        Self { breaks_problem: true, ..Self::error(name, message) }
    }

    /// The checker or the interactor failed on a submission.
    pub(super) fn judge_error(message: String) -> Self {
        Self::broken("judge-error", message).remedy("fix the checker or the interactor")
    }

    /// The checker gives no verdict on these outputs.
    pub(super) fn checker_crashes(outputs: &[String]) -> Option<Self> {
        Self::broken("checker-crashes", "the checker fails on these outputs")
            .remedy("check the whole output before you use it or compare it with the jury's, and report a bad one as a wrong answer; if an output is valid and better than the jury's, fix the reference solution")
            .listing(outputs)
    }

    pub(super) fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    /// Lists the first few `items` under the message. If there are no items, there is no finding.
    pub(super) fn listing(mut self, items: &[String]) -> Option<Self> {
        const SHOWN: usize = 10;
        self.message.push(':');
        self.message
            .extend(items.iter().take(SHOWN).map(|item| format!("\n  {}", item.replace('\n', "\n  "))));
        self.message.extend((items.len() > SHOWN).then(|| format!("\n  and {} more", items.len() - SHOWN)));
        (!items.is_empty()).then_some(self)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckStatus {
    Passed,
    /// Part or all of the check could not run, and the rest found nothing.
    #[default]
    Skipped,
    Warned,
    Failed,
}

#[derive(Default, Serialize)]
pub(crate) struct Check {
    pub(crate) name: &'static str,
    pub(crate) status: CheckStatus,
    /// What was checked. It is empty if nothing could be checked.
    pub(crate) summary: String,
    /// Why the check, or a part of it, could not run.
    pub(crate) skipped: Vec<String>,
    /// Useful information that is not a finding.
    pub(crate) notes: Vec<String>,
    pub(crate) findings: Vec<Finding>,
}

impl Check {
    pub(super) fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    pub(super) fn skipped(why: impl Into<String>) -> Self {
        Self { skipped: vec![why.into()], ..Self::default() }
    }

    pub(super) fn with(mut self, findings: impl IntoIterator<Item = Finding>) -> Self {
        self.findings.extend(findings);
        self
    }

    /// Finishes the check: sets its name, and sets its status from its findings.
    pub(super) fn named(self, name: &'static str) -> Self {
        let status = match self.findings.iter().map(|finding| finding.severity).max() {
            Some(Severity::Error) => CheckStatus::Failed,
            Some(Severity::Warning) => CheckStatus::Warned,
            None if self.skipped.is_empty() => CheckStatus::Passed,
            None => CheckStatus::Skipped,
        };
        Self { name, status, ..self }
    }
}
