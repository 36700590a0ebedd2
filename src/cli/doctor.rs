//! `warcouncil doctor`: a line for each thing that a first evening depends on.

use std::num::NonZeroU64;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail};

use super::print;
use crate::discord::doctor::{Commands, Examination, Lacks};
use crate::engine::map::generate::generate;
use crate::present::text::{count, list};
use crate::present::{maps, picture};
use crate::settings::Settings;
use crate::{files, store};

const TRIAL_POST: &str =
    "✅ Whoever hosts me is checking that I can post reports here, with a map. You can delete this.";

#[derive(clap::Args)]
pub struct Args {
    /// Also check the permissions in this channel, and post a map there. Its id, or a link to it
    #[arg(long, value_name = "ID", value_parser = channel_id)]
    channel: Option<NonZeroU64>,
}

/// Discord copies a channel as a number, a link, or a mention such as `<#123>`.
fn channel_id(typed: &str) -> Result<NonZeroU64, &'static str> {
    let id = match typed.split_once("/channels/") {
        Some((_, path)) => path.split('/').nth(1).unwrap_or_default(),
        None => typed,
    };
    let remedy = "give the channel's number or link: right-click or hold the channel in Discord, and use Copy Link";
    id.trim().trim_matches(['<', '#', '>']).parse().map_err(|_| remedy)
}

/// Prints each line as it is known.
#[derive(Default)]
struct Report {
    failed: bool,
}

impl Report {
    fn line(&self, mark: &str, check: &str, text: &str) -> Result<()> {
        print(&format!("{mark:<4}  {check}: {}", text.replace('\n', " "))).map(drop)
    }

    fn check(&mut self, check: &str, outcome: Result<String>) -> Result<()> {
        self.failed |= outcome.is_err();
        match &outcome {
            Ok(text) => self.line("ok", check, text),
            Err(error) => self.line("FAIL", check, &format!("{error:#}")),
        }
    }

    /// Something to change, which does not stop the bot from working.
    fn note(&self, check: &str, text: &str) -> Result<()> {
        self.line("note", check, text)
    }
}

pub async fn run(settings: Result<Settings>, Args { channel }: Args) -> Result<ExitCode> {
    let mut report = Report::default();
    match settings {
        Ok(settings) => {
            report.check("database", database(&settings).await)?;
            discord(&mut report, &settings, channel).await?;
        }
        Err(error) => report.check("settings", Err(error))?,
    }
    Ok(if report.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

async fn database(settings: &Settings) -> Result<String> {
    super::backups::Daily::of(settings)?.refuse_if_database_is_lost().await?;
    let url = &settings.database_url;
    let (campaigns, path) =
        (store::examine(url, store::Depth::EveryPage).await?.map(|it| it.campaigns), store::path(url)?);
    Ok(match campaigns {
        Some(campaigns) => format!("{} is sound, with {}", path.display(), count(campaigns as usize, "campaign")),
        None => format!("{} will be made when the bot first runs", path.display()),
    })
}

async fn discord(report: &mut Report, settings: &Settings, channel: Option<NonZeroU64>) -> Result<()> {
    let begun = match settings.token.is_empty() {
        true => Err(anyhow!(settings.token_source.missing())),
        false => Examination::begin(settings).await.map_err(|error| settings.token_source.explain(error)),
    };
    let bot = match begun {
        Ok(bot) => bot,
        Err(error) => return report.check("token", Err(error)),
    };
    report.check("token", Ok(format!("Discord knows it as {}", bot.name)))?;
    match bot.portal().await {
        Ok(portal) => {
            report.check("application", portal.check().map(|()| format!("invite it with {}", portal.invite_link())))?;
            if portal.install_link_lacks_bot() {
                let remedy = "the portal's own install link adds no bot. Use the link above, or on the Installation \
                    page add `bot` to the scopes of Guild Install";
                report.note("application", remedy)?;
            }
            match bot.commands(&portal).await {
                Ok(Commands::Other) => {
                    report.note("commands", "Discord lists another release's. Starting the bot replaces them")?;
                }
                Ok(Commands::Current(listed)) => report.check("commands", Ok(format!("Discord lists all {listed}")))?,
                Err(error) => report.check("commands", Err(error))?,
            }
        }
        Err(error) => report.check("application", Err(error))?,
    }
    report.check("gateway", bot.gateway().await.map(|left| format!("logged in, with {left} log-ins left today")))?;
    let Some(channel) = channel.map(NonZeroU64::get) else {
        return report.note("channel", "not checked. Add --channel ID to try the permissions there, and a post");
    };
    let lacks = bot.permissions(channel).await;
    let wanted = lacks.as_ref().map(|lacks| lacks.wanted.clone()).unwrap_or_default();
    let verdict = lacks.and_then(permissions);
    let may_post = verdict.is_ok();
    report.check("permissions", verdict)?;
    for (permission, why) in wanted {
        report
            .note("permissions", &format!("give the bot's role {permission}, under Server Settings → Roles. {why}"))?;
    }
    if may_post {
        let posted = async { bot.post(channel, TRIAL_POST, sample_map()?).await };
        report.check("post", posted.await.map(|()| "a message with a map is in the channel".into()))?;
    }
    Ok(())
}

fn permissions(Lacks { needed, .. }: Lacks) -> Result<String> {
    if !needed.is_empty() {
        bail!("give the bot {} there, under Edit Channel → Permissions", list(needed, "and"));
    }
    Ok("the bot may post reports there".into())
}

/// A PNG of the size that a report has, and its alt text.
fn sample_map() -> Result<(Vec<u8>, String)> {
    let map = generate(&files::rulebook("banners", Path::new(""))?.map, 4, [0; 32]);
    let scene = maps::bare(&map, "warcouncil", "A trial map");
    Ok((picture::draw(&map, &scene)?, picture::alt_text(&map, &scene)))
}
