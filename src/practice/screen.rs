//! Prints messages for a reader, and saves their files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::stand_in::{File, Id, Reply, Seen};

pub struct Screen<'a> {
    out: &'a mut (dyn Write + Send),
    folder: Option<&'a Path>,
    /// The files saved so far. A file's place here numbers it, so that the folder sorts in the order of play.
    saved: Vec<Id>,
}

impl<'a> Screen<'a> {
    pub fn new(out: &'a mut (dyn Write + Send), folder: Option<&'a Path>) -> Self {
        Self { out, folder, saved: Vec::new() }
    }

    pub fn say(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "{text}")?;
        self.out.flush()
    }

    pub fn messages(&mut self, messages: &[Seen]) -> io::Result<()> {
        for seen in messages {
            let mut lines: Vec<_> = seen.text.lines().map(String::from).collect();
            for file in &seen.files {
                let kind = if file.is_picture() { "picture" } else { "file" };
                let alt_text = file.alt_text.as_ref().map(|alt| format!(" ({alt})")).unwrap_or_default();
                lines.push(format!("{kind}: {}{alt_text}", self.save(file)?.display()));
            }
            self.block(&heading(seen), lines)?;
        }
        Ok(())
    }

    /// The parts of a reply that are not messages.
    pub fn popups(&mut self, reply: &Reply, completing: bool) -> io::Result<()> {
        if let Some(modal) = &reply.modal {
            self.block("a form opens; answer it with `fill Label:text`", modal.lines().map(String::from))?;
        }
        if completing {
            let heading = if reply.choices.is_empty() { "no suggestions" } else { "suggestions" };
            let line = |(name, value): &(String, String)| {
                if name == value { name.clone() } else { format!("{name}  (sends {value})") }
            };
            self.block(heading, reply.choices.iter().map(line))?;
        }
        Ok(())
    }

    fn block(&mut self, heading: &str, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        writeln!(self.out, "  -- {heading}")?;
        lines.into_iter().try_for_each(|line| self.say(format!("     {line}").trim_end()))
    }

    fn save(&mut self, file: &File) -> io::Result<PathBuf> {
        let Some(folder) = self.folder else { return Ok(file.name.clone().into()) };
        let known = self.saved.iter().position(|id| *id == file.id);
        // The name comes from the bot, and must not lead out of the folder.
        let name = file.name.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "_");
        let path = folder.join(format!("{:03}-{name}", known.unwrap_or(self.saved.len()) + 1));
        if known.is_none() {
            std::fs::create_dir_all(folder)?;
            std::fs::write(&path, &file.bytes)?;
            self.saved.push(file.id);
        }
        Ok(path)
    }
}

fn heading(seen: &Seen) -> String {
    let readers = seen.readers.join(", ");
    let mut heading = seen.place.clone();
    if seen.ephemeral {
        heading += &format!(", only for {readers}");
    } else if !seen.public && !seen.is_dm() {
        heading += &format!(", seen by {readers}");
    }
    if seen.edited {
        heading += "; edited";
    } else if !seen.pinged.is_empty() {
        heading += &format!("; pings {}", seen.pinged.join(", "));
    }
    heading
}
