//! Rate limits, with Discord's headers, and a count of what the bot has asked for.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use axum::Json;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::json;

/// So many requests in so long, counted from the first of them.
pub type Rate = (u32, Duration);

#[derive(Clone, Copy)]
pub struct Rates {
    /// All requests but those that answer an interaction.
    pub global: Rate,
    /// Messages to one channel.
    pub channel: Rate,
    /// Follow-ups and edits of one interaction.
    pub reply: Rate,
}

impl Rates {
    /// Discord documents only the first. The others are as commonly reported.
    pub const DISCORD: Self = Self {
        global: (50, Duration::from_secs(1)),
        channel: (5, Duration::from_secs(5)),
        reply: (5, Duration::from_secs(2)),
    };
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Those that count towards the global limit.
    pub requests: u32,
    /// Channel messages that were accepted, and the pictures in them.
    pub posts: u32,
    pub pictures: u32,
    /// 429s.
    pub limited: u32,
    /// 401s, 403s and 404s. Discord bans an address that earns too many of these and of 429s.
    pub refused: u32,
    pub logins: u32,
    pub resumes: u32,
}

#[derive(Default)]
pub struct Traffic {
    rates: Option<Rates>,
    pub tally: Tally,
    /// Channel messages that are to get a 429 which no header warned of.
    pub posts_to_limit: u32,
    /// Channel messages that are to be stored, and never answered.
    pub posts_to_hang: u32,
    /// Answers to interactions that are to get a 503.
    pub replies_to_fail: u32,
    /// When each bucket is filled again, and what is left in it.
    buckets: BTreeMap<String, (Instant, u32)>,
}

/// What is done with a request before its route sees it.
pub enum Verdict {
    /// With these headers on its response.
    Pass(HeaderMap),
    Hang,
    Refuse(Response),
}

impl Traffic {
    pub fn set_rates(&mut self, rates: Option<Rates>) {
        self.rates = rates;
        self.buckets.clear();
    }

    pub fn judge(&mut self, method: &str, path: &str) -> Verdict {
        let path: Vec<_> = path.trim_start_matches("/api/v10/").split('/').collect();
        let is_post = method == "POST" && matches!(path[..], ["channels", _, "messages"]);
        if !matches!(path[0], "interactions" | "webhooks") {
            self.tally.requests += 1;
            if let Some((wait, None)) = self.rates.map(|rates| self.take("global", rates.global)) {
                return self.limit(wait, "global");
            }
        } else if spend(&mut self.replies_to_fail) {
            return Verdict::Refuse(StatusCode::SERVICE_UNAVAILABLE.into_response());
        }
        if is_post && spend(&mut self.posts_to_limit) {
            return self.limit(Duration::from_millis(500), "shared");
        }
        let bucket = self.rates.and_then(|rates| match path[..] {
            ["channels", channel, _] if is_post => Some((channel, rates.channel)),
            ["webhooks", _, token, ..] => Some((token, rates.reply)),
            _ => None,
        });
        let mut headers = HeaderMap::new();
        if let Some((name, rate)) = bucket {
            let (wait, left) = self.take(name, rate);
            let Some(left) = left else { return self.limit(wait, "user") };
            set(&mut headers, "x-ratelimit-limit", rate.0);
            set(&mut headers, "x-ratelimit-remaining", left);
            set(&mut headers, "x-ratelimit-reset-after", seconds(wait));
        }
        if is_post && spend(&mut self.posts_to_hang) { Verdict::Hang } else { Verdict::Pass(headers) }
    }

    /// How long it is until the bucket is filled, and what is left in it; `None` if it was empty.
    fn take(&mut self, name: &str, (most, span): Rate) -> (Duration, Option<u32>) {
        let now = Instant::now();
        let bucket = self.buckets.entry(name.into()).or_insert((now, 0));
        if bucket.0 <= now {
            *bucket = (now + span, most);
        }
        (bucket.0 - now, spend(&mut bucket.1).then_some(bucket.1))
    }

    fn limit(&mut self, wait: Duration, scope: &str) -> Verdict {
        self.tally.limited += 1;
        let (mut headers, global) = (HeaderMap::new(), scope == "global");
        set(&mut headers, "retry-after", seconds(wait).ceil());
        set(&mut headers, "x-ratelimit-scope", scope);
        if global {
            set(&mut headers, "x-ratelimit-global", true);
        }
        let body = json!({"message": "You are being rate limited.", "retry_after": seconds(wait), "global": global});
        Verdict::Refuse((StatusCode::TOO_MANY_REQUESTS, headers, Json(body)).into_response())
    }
}

/// Takes one, if there is any.
pub fn spend(left: &mut u32) -> bool {
    left.checked_sub(1).map(|rest| *left = rest).is_some()
}

/// Rounded up to the millisecond.
fn seconds(span: Duration) -> f64 {
    (span.as_millis() + 1) as f64 / 1000.0
}

fn set(headers: &mut HeaderMap, name: &'static str, value: impl ToString) {
    headers.extend(value.to_string().parse().ok().map(|value| (axum::http::HeaderName::from_static(name), value)));
}
