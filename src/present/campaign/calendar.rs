//! Deadlines, pauses and the last turn.

pub enum CalendarNotice {
    LastTurnMoved { was: Option<u32>, last: u32, overruns: bool },
    Deserted,
    Halted,
    PauseOver(String),
}

impl From<CalendarNotice> for String {
    fn from(notice: CalendarNotice) -> Self {
        match notice {
            CalendarNotice::Deserted => "⏸️ Nobody has given orders for two turns, so I have paused the campaign. The \
                organiser's `/gm resume` starts the clock again."
                .into(),
            CalendarNotice::LastTurnMoved { was, last, overruns } => {
                let was = was.map(|was| format!(", not turn {was}")).unwrap_or_default();
                let why = if overruns { " It runs past that date, since this turn's orders have closed." } else { "" };
                format!(
                    "📅 To fit the end date, the last turn is now turn {last}{was}.{why} `/gm set end` moves the date."
                )
            }
            CalendarNotice::Halted => {
                "⚠️ A fault has stopped the clock of a campaign in this channel. Nothing is lost. Whoever hosts \
                 the bot will find the cause in its log. Once that is mended, the organiser's `/gm resume` starts \
                 it again."
                    .into()
            }
            CalendarNotice::PauseOver(deadline) => {
                format!("▶️ The pause is over.\n{deadline}")
            }
        }
    }
}

pub enum Reminder {
    NoOrders,
    SavedOrders,
    Result,
    Answers,
}

impl From<Reminder> for String {
    fn from(reminder: Reminder) -> Self {
        match reminder {
            Reminder::NoOrders => "🔔 Reminder: you have given no orders, so you will do nothing this turn.".into(),
            Reminder::SavedOrders => "🔔 Reminder: your saved orders will be carried out as they stand.".into(),
            Reminder::Result => "🔔 Who won? Report your result once you have played.".into(),
            Reminder::Answers => "🔔 Reminder.".into(),
        }
    }
}
