//! The REST client, aimed at Discord or at whatever takes its place.

use std::net::ToSocketAddrs;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::{Certificate, Url};
use serenity::all::{CreateAllowedMentions, Http, HttpBuilder};

use crate::settings::Settings;

/// serenity's own client would wait for ever.
const TIMEOUT: Duration = Duration::from_secs(20);

pub fn client(settings: &Settings) -> Result<Http> {
    let builder = HttpBuilder::new(&settings.token).default_allowed_mentions(CreateAllowedMentions::new());
    let client = reqwest::Client::builder().use_rustls_tls().timeout(TIMEOUT);
    let Some(address) = &settings.api_url else { return Ok(builder.client(client.build()?).build()) };
    let remedy = || format!("DISCORD_API_URL is `{address}`, but must be like http://127.0.0.1:8080");
    let url = Url::parse(address).with_context(remedy)?;
    let client = client.no_proxy();
    Ok(match (url.scheme(), &settings.api_ca) {
        // serenity ignores its proxy while its rate limiter is on.
        ("http", _) => builder.client(client.build()?).proxy(address).ratelimiter_disabled(true).build(),
        // So to keep the limiter, Discord's name is resolved to the stand-in.
        ("https", Some(path)) => {
            let unread = || format!("DISCORD_API_CA is {}, but must be a certificate in PEM form", path.display());
            let authority = Certificate::from_pem(&std::fs::read(path).with_context(unread)?).with_context(unread)?;
            let host = format!("{}:{}", url.host_str().unwrap_or_default(), url.port().unwrap_or(443));
            let sockets: Vec<_> = host.to_socket_addrs().with_context(remedy)?.collect();
            let client = client.tls_built_in_root_certs(false).add_root_certificate(authority);
            builder.client(client.resolve_to_addrs("discord.com", &sockets).build().with_context(unread)?).build()
        }
        ("https", None) => bail!("an https:// DISCORD_API_URL needs DISCORD_API_CA, the file of its certificate"),
        _ => bail!(remedy()),
    })
}
