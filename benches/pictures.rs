//! How long maps take to generate and to draw.

#[allow(dead_code)]
#[path = "../tests/suite/pictures/sample.rs"]
mod sample;

use criterion::{Criterion, criterion_group, criterion_main};
use warcouncil::internals::present::picture::draw;

fn pictures(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pictures");
    group.sample_size(10);
    for (players, whose) in [(7, "private"), (40, "private"), (40, "public")] {
        let mut map = sample::map(players, 1);
        let scene = if whose == "public" { sample::public(&map) } else { sample::private(&map) };
        let name = format!("{whose}, {} hexes", map.territories.len());
        group.bench_function(format!("{name}, terrain kept"), |bencher| bencher.iter(|| draw(&map, &scene).unwrap()));
        let mut round = 0;
        group.bench_function(format!("{name}, terrain painted"), |bencher| {
            bencher.iter(|| {
                // Any change makes it a map that has not been drawn before.
                round += 1;
                map.territories[0].name = round.to_string();
                draw(&map, &scene).unwrap()
            });
        });
    }
    for players in [7, 40] {
        let mut seed = 0u8;
        group.bench_function(format!("generate for {players}"), |bencher| {
            bencher.iter(|| {
                seed = seed.wrapping_add(1);
                sample::map(players, seed)
            });
        });
    }
    group.finish();
}

criterion_group!(benches, pictures);
criterion_main!(benches);
