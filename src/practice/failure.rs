//! Why a transcript stopped.

use std::fmt;

use super::stand_in::Refused;

#[derive(Debug)]
pub struct Failure {
    /// The transcript is at fault, and not the bot.
    bad_file: bool,
    message: String,
}

impl Failure {
    pub(super) fn bad(message: impl Into<String>) -> Self {
        Self { bad_file: true, message: message.into() }
    }

    pub(super) fn unmet(message: impl Into<String>) -> Self {
        Self { bad_file: false, message: message.into() }
    }

    pub(super) fn at(self, number: usize, line: &str) -> Self {
        Self { message: format!("line {number}: {line}\n  {}", self.message), ..self }
    }

    /// 1 if the bot did not do what was expected, 2 if the transcript is bad.
    pub fn exit_code(&self) -> u8 {
        if self.bad_file { 2 } else { 1 }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

impl From<Refused> for Failure {
    fn from(refused: Refused) -> Self {
        Self { bad_file: matches!(refused, Refused::Mistyped(_)), message: refused.to_string() }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::unmet(format!("input or output failed: {error}"))
    }
}
