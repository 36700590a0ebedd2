//! Messages and forms as serenity's builders, and the drawing of their pictures.

use std::time::Duration;

use serenity::all::{
    ButtonStyle, CreateActionRow, CreateAllowedMentions, CreateAttachment, CreateButton, CreateInputText, CreateModal,
    CreateSelectMenu, CreateSelectMenuKind, CreateSelectMenuOption, InputTextStyle,
};
use tokio::sync::Semaphore;

use crate::engine::map::Map;
use crate::present::message::{Button, Entry, Form, Message, Row, Tone};
use crate::present::picture;

/// Draws on the blocking pool, one picture for each core at a time.
pub struct Easel(Semaphore);

impl Easel {
    pub fn new() -> Self {
        Self(Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)))
    }

    /// The message's file and picture. A picture that fails or waits too long is left out, so that the text still goes.
    pub async fn attachments(&self, message: &Message, map: &Map) -> Vec<CreateAttachment> {
        const LONGEST_QUEUE: Duration = Duration::from_secs(20);
        let file = message.file.as_ref().map(|file| CreateAttachment::bytes(file.text.as_bytes(), &file.name));
        let Some(scene) = message.picture.clone() else { return file.into_iter().collect() };
        let map = map.clone();
        let drawn = async {
            let _turn = tokio::time::timeout(LONGEST_QUEUE, self.0.acquire()).await??;
            let draw = move || {
                let png = picture::draw(&map, &scene)?;
                anyhow::Ok(CreateAttachment::bytes(png, "map.png").description(picture::alt_text(&map, &scene)))
            };
            tokio::task::spawn_blocking(draw).await?
        };
        let drawn = drawn.await.inspect_err(|error| tracing::error!("a map was not drawn: {error:#}"));
        file.into_iter().chain(drawn.ok()).collect()
    }
}

/// Only those whom the message names are notified, whatever its text holds.
pub fn mentions(message: &Message) -> CreateAllowedMentions {
    CreateAllowedMentions::new().users(message.pings.iter().map(|user| user.0))
}

pub fn rows(message: &Message) -> Vec<CreateActionRow> {
    let row = |row: &Row| match row {
        Row::Buttons(buttons) => CreateActionRow::Buttons(buttons.iter().map(button).collect()),
        Row::Menu(menu) => {
            let kind = CreateSelectMenuKind::String { options: menu.entries.iter().map(option).collect() };
            CreateActionRow::SelectMenu(CreateSelectMenu::new(menu.control.id(), kind).placeholder(&menu.prompt))
        }
    };
    message.rows.iter().map(row).collect()
}

fn button(button: &Button) -> CreateButton {
    CreateButton::new(button.control.id()).label(&button.label).style(match button.tone {
        Tone::Plain => ButtonStyle::Secondary,
        Tone::Main => ButtonStyle::Primary,
        Tone::Good => ButtonStyle::Success,
        Tone::Grave => ButtonStyle::Danger,
    })
}

fn option(entry: &Entry) -> CreateSelectMenuOption {
    entry
        .detail
        .iter()
        .fold(CreateSelectMenuOption::new(&entry.label, &entry.value), |it, detail| it.description(detail))
}

pub fn modal(form: Form) -> CreateModal {
    const LONGEST_LINE: u16 = 100;
    let style = if form.limit > LONGEST_LINE { InputTextStyle::Paragraph } else { InputTextStyle::Short };
    let mut input = CreateInputText::new(style, form.label, "text").placeholder(form.hint).max_length(form.limit);
    if (1..=form.limit.into()).contains(&crate::present::text::length(&form.text)) {
        input = input.value(form.text);
    }
    CreateModal::new(form.control.id(), form.title).components(vec![CreateActionRow::InputText(input)])
}
