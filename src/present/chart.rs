//! A view as the recipe for a picture.

use super::Voice;
use super::picture::scene::{Arrow, Haze, Mark, RealmKey, Scene, Shape, Site, Stroke, Tile, Token};
use crate::engine::ids::{ForceKind, TerritoryId};
use crate::engine::map::Terrain;
use crate::engine::orders::{Sheet, Verb};
use crate::engine::rulebook::Fog;
use crate::engine::view::Sight;
use crate::engine::world::{Find, Settlement};

impl Voice<'_> {
    /// The reader's map, with arrows for the orders on the sheet.
    pub fn scene(&self, campaign: &str, sheet: &Sheet) -> Scene {
        let view = self.view;
        let shape = |kind| if kind == ForceKind::Fleet { Shape::Fleet } else { Shape::Banner };
        let token = |realm, at, kind| Token { realm, at, shape: shape(kind), ..Token::default() };
        let own = view.forces_on_map().filter_map(|force| {
            let (id, fortified) = (force.id, force.fortified);
            Some(Token { number: Some(id.number), fortified, ..token(id.realm, force.at()?, id.kind) })
        });
        let foreign = view.sightings.iter().map(|seen| Token {
            fortified: seen.fortified,
            stale: seen.last_seen.is_some(),
            ..token(seen.realm, seen.at, seen.kind)
        });
        let arrows = view.forces_on_map().filter_map(|force| {
            let order = sheet.order(force.id);
            let path = [force.at(), order.via, order.to.filter(|&to| Some(to) != force.at())];
            let stroke = if order.verb == Verb::Scout { Stroke::Scout } else { Stroke::Move };
            path[2].map(|_| Arrow { path: path.into_iter().flatten().collect(), stroke })
        });
        Scene {
            title: campaign.into(),
            subtitle: format!("Turn {} · {}", view.turn, view.realm.map_or("Public map", |realm| view.name(realm))),
            reader: view.realm,
            realms: view.realms.iter().map(|realm| RealmKey { name: realm.name.clone(), out: realm.out }).collect(),
            tiles: self.rules.map.ids().map(|at| self.tile(at)).collect(),
            tokens: own.chain(foreign).collect(),
            arrows: arrows.collect(),
            ..Scene::default()
        }
    }

    fn tile(&self, at: TerritoryId) -> Tile {
        let (land, terrain, sight) = (&self.view[at], self.rules.map[at].terrain, self.view.sight[at.index()]);
        let haze = match sight {
            // The public map has no point of view to be foggy from, unless even the owners are secret.
            _ if self.view.realm.is_none() && self.rules.fog != Fog::Blind => Haze::Clear,
            Sight::Now => Haze::Clear,
            Sight::Remembered(_) => Haze::Remembered,
            Sight::Never => Haze::Unseen,
        };
        let marks = [
            (Mark::Unexplored, sight == Sight::Now && terrain.is_land() && !land.explored),
            (Mark::Razed, land.razed),
            (Mark::Siege, land.besieged),
            (Mark::Battle, self.view.open_battles().any(|battle| battle.at == Some(at))),
            (Mark::Harbour, terrain == Terrain::Coast && land.has_city() && self.rules.mechanics.has("fleets")),
            (Mark::Road, land.road),
            (Mark::Bridge, land.bridge),
        ];
        let marks = marks.into_iter().filter(|(_, shown)| *shown).map(|(mark, _)| mark);
        let marks = marks.chain(land.find.map(find)).collect();
        Tile { haze, owner: land.owner, site: land.settlement.map(site), marks, ..Tile::default() }
    }
}

fn site(settlement: Settlement) -> Site {
    match settlement {
        Settlement::Capital => Site::Capital,
        Settlement::City => Site::City,
        Settlement::Fortress => Site::Fortress,
        Settlement::Village => Site::Village,
    }
}

fn find(find: Find) -> Mark {
    match find {
        Find::RuinedCity => Mark::Ruins,
        Find::WizardsTower => Mark::Tower,
        Find::DwarfMine => Mark::Mine,
        Find::MonsterLair => Mark::Lair,
        Find::Temple => Mark::Temple,
        Find::LizardSwamp => Mark::Lizards,
    }
}
