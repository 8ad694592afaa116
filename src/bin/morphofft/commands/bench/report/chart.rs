//! Speed against length as SVG. It has no background, and its colours suit both light and dark pages.

use crate::case::{Case, Kind, Task};
use crate::commands::bench::libraries::Identity;
use crate::commands::bench::results::{Header, Row};
use crate::workload::Workload;
use anyhow::{Result, ensure};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::ops::Range;

const SIZE: (u32, u32) = (900, 420);
const HEAD: u32 = 84;
const INK: RGBColor = RGBColor(125, 133, 144);
const COLOURS: [RGBColor; 6] = [
    RGBColor(31, 127, 245),
    RGBColor(168, 106, 224),
    RGBColor(224, 120, 30),
    RGBColor(58, 166, 84),
    RGBColor(226, 78, 112),
    RGBColor(24, 168, 176),
];
/// More of the cases that are not on the lines would leave no room for their names.
const MOST_BARS: usize = 6;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Panel<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

fn text(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

struct Series<'a> {
    name: String,
    /// The slowest of them counts. The copy has none.
    libraries: &'a [Identity],
    style: ShapeStyle,
}

impl<'a> Series<'a> {
    /// Morpho FFT's interfaces become one series if there are too few colours to tell them apart.
    fn all(header: &'a Header) -> Vec<Self> {
        let together = if header.libraries().count() > COLOURS.len() { header.ours.len().max(1) } else { 1 };
        let ours = header.ours.chunks(together).map(|libraries| (libraries, 3));
        let groups = ours.chain(header.peers.chunks(1).map(|libraries| (libraries, 2))).zip(COLOURS.iter().cycle());
        let series = groups.map(|((libraries, width), colour)| {
            let name = match libraries {
                [only] if only.name == "Morpho" => "Morpho FFT",
                [only] if only.name == "cufft" => "cuFFT",
                [only] => &only.name,
                _ => "Morpho FFT, slowest interface",
            };
            Self { name: name.into(), libraries, style: colour.stroke_width(width) }
        });
        series.chain([Self { name: "a plain copy".into(), libraries: &[], style: INK.stroke_width(2) }]).collect()
    }

    fn is_copy(&self) -> bool {
        self.libraries.is_empty()
    }

    /// The gigabytes that are read and written in a second.
    fn speed(&self, row: &Row) -> Option<f64> {
        let slowest = self.libraries.iter().filter_map(|library| row.seconds(&library.name)).max_by(f64::total_cmp);
        let seconds = if self.is_copy() { row.copy_seconds } else { slowest }?;
        Some(2e-9 * Workload::new(&row.case).ok()?.moved_bytes() as f64 / seconds).filter(|speed| speed.is_finite())
    }

    fn points(&self, rows: &[&Row]) -> Vec<(f64, f64)> {
        rows.iter().filter_map(|row| Some((bits(&row.case), self.speed(row)?))).collect()
    }
}

fn bits(case: &Case) -> f64 {
    case.lengths.iter().map(|&len| (len as f64).log2()).sum()
}

fn power_of_two(bits: u32) -> String {
    let thousands = (bits / 10).min(3);
    format!("{}{}", 2f64.powi((bits - 10 * thousands) as i32), ["", "K", "M", "G"][thousands as usize])
}

/// Whether two cases differ only in their size.
fn is_alike(a: &Case, b: &Case) -> bool {
    (a.kind, a.precision, &a.task, &a.flags) == (b.kind, b.precision, &b.task, &b.flags)
}

fn mebibytes(case: &Case) -> f64 {
    case.trial().problem.bytes(morphofft::End::Input) as f64 / f64::from(1 << 20)
}

/// Single powers of two, like the first of them and with about its amount of data, lie on lines. Others do not.
fn split(rows: &[Row]) -> (Vec<&Row>, Vec<&Row>) {
    let is_power = |case: &Case| matches!(case.lengths[..], [len] if len.is_power_of_two());
    let first = rows.iter().map(|row| &row.case).find(|case| is_power(case));
    let is_like = |a, b| is_power(a) && is_alike(a, b) && (mebibytes(a) / mebibytes(b) - 1.0).abs() < 0.2;
    let (mut lined, others): (Vec<_>, _) =
        rows.iter().partition(|row| first.is_some_and(|first| is_like(&row.case, first)));
    lined.sort_by_key(|row| row.case.lengths[0]);
    (lined, others)
}

fn title(header: &Header, rows: &[Row], lined: &[&Row]) -> String {
    let device = header.device.rsplit_once(" (").map_or(&*header.device, |(name, _)| name);
    match lined.first().map(|row| &row.case) {
        Some(case)
            if case.task == Task::Fourier && case.has_only(&[]) && rows.iter().all(|row| is_alike(&row.case, case)) =>
        {
            let data = if case.kind == Kind::Complex { "Complex" } else { "Real" };
            let (precision, size) = (case.precision.real_bytes() * 8, mebibytes(case));
            let size = if size >= 1.0 { format!(" in batches of {size:.0} MiB") } else { String::new() };
            format!("{data} f{precision} FFTs{size}, {device}")
        }
        _ => device.into(),
    }
}

fn draw_head(area: &Area, title: &str, series: &[Series]) -> Result<()> {
    area.draw_text(title, &text(22), (8, 8))?;
    area.draw_text("GB/s of input and output. Higher is faster.", &text(17), (8, 33))?;
    let mut left = 8;
    for one in series {
        let line = [(left, 68), (left + 24, 68)];
        match one.is_copy() {
            false => area.draw(&PathElement::new(line, one.style))?,
            true => area.draw(&DashedPathElement::new(line, 5, 4, one.style))?,
        }
        area.draw_text(&one.name, &text(18).pos(Pos::new(HPos::Left, VPos::Center)), (left + 31, 68))?;
        left += 58 + 8 * one.name.len() as i32;
    }
    Ok(())
}

fn panel<'a, 'b>(area: &'a Area<'b>, across: Range<f64>, top: f64, has_scale: bool) -> Result<Panel<'a, 'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin(8).x_label_area_size(44).y_label_area_size(if has_scale { 44 } else { 0 });
    let mut panel = builder.build_cartesian_2d(across, 0.0..top)?;
    let mut mesh = panel.configure_mesh();
    mesh.disable_x_mesh().x_labels(0).y_labels(8).y_max_light_lines(0).bold_line_style(INK.mix(0.25));
    mesh.axis_style(TRANSPARENT)
        .label_style(text(17))
        .y_label_formatter(&|speed| format!("{}", *speed as f32))
        .draw()?;
    Ok(panel)
}

/// Writes under a panel, in its first or second line.
fn label(root: &Area, panel: &Panel, at: f64, line: i32, words: &str, size: u32) -> Result<()> {
    let (x, y) = panel.backend_coord(&(at, 0.0));
    Ok(root.draw_text(words, &text(size).pos(Pos::new(HPos::Center, VPos::Top)), (x, y + 9 + 22 * line))?)
}

fn draw_lengths(root: &Area, area: &Area, series: &[Series], [lined, dotted]: [&[&Row]; 2], top: f64) -> Result<()> {
    let all = || lined.iter().chain(dotted).map(|row| bits(&row.case));
    let (least, most) = (all().fold(f64::MAX, f64::min).floor(), all().fold(0.0, f64::max).ceil());
    let mut panel = panel(area, least - 0.5..most + 0.5, top, true)?;
    for bits in (least as u32..=most as u32).step_by(if most - least > 10.0 { 2 } else { 1 }) {
        label(root, &panel, bits.into(), 0, &power_of_two(bits), 16)?;
    }
    label(root, &panel, least.midpoint(most), 1, "points in each transform", 17)?;
    // The first library is drawn last, above the others.
    for one in series.iter().rev() {
        let mut dots = one.points(dotted);
        if !one.is_copy() {
            panel.draw_series(LineSeries::new(one.points(lined), one.style))?;
            dots.extend(one.points(lined));
        } else {
            panel.draw_series(DashedLineSeries::new(one.points(lined), 5, 4, one.style))?;
        }
        panel.draw_series(
            dots.into_iter().map(|at| Circle::new(at, one.style.stroke_width + 1, one.style.color.filled())),
        )?;
    }
    Ok(())
}

fn draw_bars(root: &Area, area: &Area, series: &[Series], rows: &[&Row], top: f64, usual: &Case) -> Result<()> {
    let mut panel = panel(area, 0.0..rows.len() as f64, top, false)?;
    let width = 0.76 / series.iter().filter(|one| !one.is_copy()).count() as f64;
    for (place, row) in (0..).map(f64::from).zip(rows) {
        let (case, name) = (&row.case, row.case.to_string());
        let lengths = Vec::from_iter(case.lengths.iter().map(u64::to_string));
        let shape = match lengths.len() {
            2 | 3 if lengths.iter().all(|len| *len == lengths[0]) => {
                format!("{}{}", lengths[0], ["²", "³"][lengths.len() - 2])
            }
            _ => lengths.join("×"),
        };
        label(root, &panel, place + 0.5, 0, &shape, 16)?;
        if !is_alike(case, usual) {
            let words = name.split(':').filter(|word| !word.starts_with(|first: char| first.is_ascii_digit()));
            label(root, &panel, place + 0.5, 1, &Vec::from_iter(words).join(" "), 12)?;
        }
        for (index, one) in (0..).map(f64::from).zip(series) {
            let (Some(speed), left) = (one.speed(row), place + 0.12 + index * width) else { continue };
            match one.is_copy() {
                false => panel.draw_series([Rectangle::new(
                    [(left, 0.0), (left + 0.85 * width, speed)],
                    one.style.color.filled(),
                )]),
                true => panel.draw_series(DashedLineSeries::new(
                    [(place + 0.08, speed), (place + 0.92, speed)],
                    5,
                    4,
                    one.style,
                )),
            }?;
        }
    }
    Ok(())
}

pub fn draw(header: &Header, rows: &[Row]) -> Result<String> {
    let mut series = Series::all(header);
    series.retain(|one| rows.iter().any(|row| one.speed(row).is_some()));
    let top = 1.06 * series.iter().flat_map(|one| rows.iter().filter_map(|row| one.speed(row))).fold(0.0, f64::max);
    ensure!(top > 0.0, "there is no time to draw");
    let ((lined, others), mut svg) = (split(rows), String::new());
    let root = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    let (head, body) = root.split_vertically(HEAD);
    draw_head(&head, &title(header, rows, &lined), &series)?;
    if lined.len() > 1 && (1..=MOST_BARS).contains(&others.len()) {
        let (left, right) = body.split_horizontally(SIZE.0 - 16 - 58 * others.len() as u32);
        draw_lengths(&root, &left, &series, [&lined, &[]], top)?;
        draw_bars(&root, &right, &series, &others, top, &lined[0].case)?;
    } else {
        draw_lengths(&root, &body, &series, [&lined, &others], top)?;
    }
    root.present()?;
    drop((root, head, body));
    Ok(svg)
}
