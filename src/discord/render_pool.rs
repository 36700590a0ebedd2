//! Draws pictures off the async threads, one for each core at a time.

use std::sync::LazyLock;
use std::time::Duration;

use serenity::all::CreateAttachment;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Semaphore;

use crate::campaign::throttle::Gates;
use crate::engine::map::Map;
use crate::memory::{self, cores};
use crate::present::message::{Message, UserId};
use crate::present::picture;
use crate::present::theme::Theme;

const LONGEST_QUEUE: Duration = Duration::from_secs(20);
/// A thread that has had nothing to draw for this long ends.
const IDLE: Duration = Duration::from_secs(10);

/// Threads that only draw. The allocator keeps megabytes for each thread that ever has, so they must be few.
static PAINTERS: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    let mut painters = Builder::new_current_thread();
    painters.max_blocking_threads(cores()).thread_name("painter").thread_keep_alive(IDLE);
    painters.on_thread_start(give_way).on_thread_stop(tidy).build()
});

/// Lets answers to commands go before drawing. Only on Linux does a priority belong to one thread.
fn give_way() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

fn tidy() {
    picture::forget();
    memory::release();
}

pub struct RenderPool {
    places: Semaphore,
    /// Each person has one place in the queue, and the whole outbox has one for each core.
    people: Gates<UserId>,
    outbox: Semaphore,
    pub blank: bool,
}

impl RenderPool {
    pub fn new(blank: bool) -> Self {
        Self { places: Semaphore::new(cores()), people: Gates::default(), outbox: Semaphore::new(cores()), blank }
    }

    /// The attachments of a reply to a person.
    pub async fn for_reply(&self, user: UserId, message: &Message, map: &Map) -> Vec<CreateAttachment> {
        let _turn = if message.picture.is_some() { Some(self.people.enter(user).await) } else { None };
        self.attachments(message, map).await
    }

    /// The attachments of a message from the outbox.
    pub async fn for_post(&self, message: &Message, map: &Map) -> Vec<CreateAttachment> {
        let _turn = if message.picture.is_some() { Some(self.outbox.acquire().await) } else { None };
        self.attachments(message, map).await
    }

    /// The message's file and picture. A picture that fails or waits too long is left out, so that the text still goes.
    async fn attachments(&self, message: &Message, map: &Map) -> Vec<CreateAttachment> {
        let file = message.file.as_ref().map(|file| CreateAttachment::bytes(file.text.as_bytes(), &file.name));
        if message.picture.is_none() && message.skirmish.is_none() {
            return file.into_iter().collect();
        }
        let (scene, skirmish) = (message.picture.clone().unwrap_or_default(), message.skirmish.clone());
        let (map, blank) = (map.clone(), self.blank);
        let drawn = async {
            let _place = tokio::time::timeout(LONGEST_QUEUE, self.places.acquire()).await??;
            let draw = move || {
                if let Some((table, [defender, attacker])) = &skirmish {
                    let png = picture::draw_skirmish(table, [defender, attacker], &Theme::of(&map), &scene.realms)?;
                    let png = CreateAttachment::bytes(png, "skirmish.png");
                    return Ok(png.description(picture::skirmish_alt_text(table, [defender, attacker])));
                }
                let png = if blank { one_pixel()? } else { picture::draw(&map, &scene)? };
                let name = if blank { "map.png" } else { picture::file_name(&map) };
                anyhow::Ok(CreateAttachment::bytes(png, name).description(picture::alt_text(&map, &scene)))
            };
            PAINTERS.as_ref()?.spawn_blocking(draw).await?
        };
        let drawn = drawn.await.inspect_err(|error| tracing::error!("a map was not drawn: {error:#}"));
        file.into_iter().chain(drawn.ok()).collect()
    }
}

fn one_pixel() -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, 1, 1).write_header()?.write_image_data(&[0])?;
    Ok(bytes)
}
