//! What a check comes to. These types are part of the JSON report, so their names are promised.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    /// It may be meant; only the author can tell.
    Warning,
    Error,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    /// Stable, and listed in docs/verify.md.
    pub(crate) name: &'static str,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) remedy: String,
    /// One of the problem's own programs fails, so that it cannot even be judged with.
    #[serde(skip)]
    pub(crate) breaks_problem: bool,
}

impl Finding {
    pub(super) fn new(
        severity: Severity,
        name: &'static str,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self { name, severity, message: message.into(), remedy: remedy.into(), breaks_problem: false }
    }

    pub(super) fn warning(name: &'static str, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(Severity::Warning, name, message, remedy)
    }

    pub(super) fn error(name: &'static str, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(Severity::Error, name, message, remedy)
    }

    pub(super) fn broken(name: &'static str, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { breaks_problem: true, ..Self::error(name, message, remedy) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Standing {
    Passed,
    /// Some or all of it could not be made, and the rest found nothing.
    #[default]
    Skipped,
    Warned,
    Failed,
}

#[derive(Default, Serialize)]
pub(crate) struct Check {
    pub(crate) name: &'static str,
    pub(crate) status: Standing,
    /// What was tried; empty if nothing could be.
    pub(crate) summary: String,
    /// Why it, or a part of it, could not be made.
    pub(crate) skipped: Vec<String>,
    /// Worth knowing, and no fault.
    pub(crate) notes: Vec<String>,
    pub(crate) findings: Vec<Finding>,
}

impl Check {
    pub(super) fn made(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    pub(super) fn skipped(why: impl Into<String>) -> Self {
        Self { skipped: vec![why.into()], ..Self::default() }
    }

    pub(super) fn with(mut self, findings: impl IntoIterator<Item = Finding>) -> Self {
        self.findings.extend(findings);
        self
    }

    /// Finishes the check: gives it its name, and the status that its findings call for.
    pub(super) fn named(self, name: &'static str) -> Self {
        let status = match self.findings.iter().map(|finding| finding.severity).max() {
            Some(Severity::Error) => Standing::Failed,
            Some(Severity::Warning) => Standing::Warned,
            None if self.skipped.is_empty() => Standing::Passed,
            None => Standing::Skipped,
        };
        Self { name, status, ..self }
    }
}

/// A headline, and under it the first few of `items`, a line each.
pub(super) fn listed(headline: &str, items: &[String]) -> String {
    const SHOWN: usize = 8;
    let mut lines = vec![format!("{headline}:")];
    lines.extend(items.iter().take(SHOWN).map(|item| format!("  {item}")));
    lines.extend((items.len() > SHOWN).then(|| format!("  and {} more", items.len() - SHOWN)));
    lines.join("\n")
}
