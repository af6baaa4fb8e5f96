//! `cairn cache`: shows what the cache contains, or clears it.

use clap::{Args, ValueEnum};
use serde_json::json;

use super::{Exit, terminal};
use crate::cache::{self, Entry, Section};
use crate::error::Result;
use crate::files::cache_folder;
use crate::text::{grouped, printable, show_size};

#[derive(Args)]
#[command(after_help = "\
When the cache is full, the entries that were least recently used are removed.
CAIRN_CACHE sets its folder, and CAIRN_CACHE_LIMIT sets its size limit.

Examples:
  cairn cache
  cairn cache clear")]
pub(super) struct Arguments {
    #[arg(value_enum, default_value_t = Action::Show)]
    action: Action,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Action {
    /// Show its folder, its size and its limit
    Show,
    /// Remove all its entries, which costs only time
    Clear,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let (folder, limit, mut entries) = (cache_folder(), cache::limit()?, cache::entries());
    let size_of = |entries: &[Entry]| entries.iter().map(|entry| entry.size).sum::<u64>();
    let before = size_of(&entries);
    if arguments.action == Action::Clear {
        cache::clear();
        entries = cache::entries();
    }
    let (size, removed) = (size_of(&entries), before.saturating_sub(size_of(&entries)));
    let used = entries.chunk_by(|a, b| a.section == b.section);
    let used: Vec<(Section, usize, u64)> =
        used.map(|all| (all[0].section, all.len(), size_of(all))).collect();
    let is_incomplete = arguments.action == Action::Clear && size > 0;
    let shown = printable(folder.as_os_str().as_encoded_bytes());
    if arguments.json {
        let section = |&(section, count, size): &(Section, _, _)| json!({"name": section.name(), "entries": count, "bytes": size});
        terminal::show_json(&json!({
            "folder": folder.to_string_lossy(),
            "bytes": size,
            "limit_bytes": limit,
            "removed_bytes": removed,
            "sections": used.iter().map(section).collect::<Vec<_>>(),
        }))?;
    } else if arguments.action == Action::Clear {
        terminal::show(&format!("Removed {} from {shown}.\n", show_size(removed)))?;
    } else {
        terminal::show(&format!("{shown} uses {} of at most {}.\n", show_size(size), show_size(limit)))?;
        for (section, count, size) in used {
            let (about, count) = (section.description(), grouped(count as u64));
            terminal::show(&format!("  {about:<34}{count:>8}{:>12}\n", show_size(size)))?;
        }
    }
    if is_incomplete {
        let size = show_size(size);
        terminal::warn(&format!("{size} remains, because another command is using it or it is read-only"));
    }
    Ok(Exit::Well)
}
