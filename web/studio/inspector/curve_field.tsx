import { Plus, Trash2 } from "lucide-preact";
import { useContext, useState } from "preact/hooks";
import { Button, IconButton } from "../controls/button.tsx";
import type { Constant, Curve, Property } from "../engine/protocol.ts";
import { type Binding, bindPart } from "./binding.ts";
import { ConstantField } from "./constant_field.tsx";
import { AXES, componentsOf } from "./constants.ts";
import { Description, useInspector } from "./context.ts";
import {
  addKey,
  changeKey,
  constantAt,
  removeKey,
  resample,
  timeBeside,
  withInterpolation,
} from "./curve_edits.ts";
import { CurveGraph, MAX_HANDLES } from "./curve_graph.tsx";
import { fitView, isGradient, isOverFraction, Plot } from "./curve_plot.tsx";
import { scrollIntoView } from "../controls/keep_focus.ts";
import { NumberField } from "./number_field.tsx";
import { SelectField } from "./select_field.tsx";

interface CurveProps {
  label: string;
  property: Property;
  curve: Curve;
  binding: Binding<Curve>;
}

const INPUTS = {
  scene: "Time",
  cycle: "Time in cycle",
  age: "Age",
  speed: "Speed",
  trail: "Along trail",
};
const RESAMPLED_KEYS = 11;

function KeyFields({ label, property, curve, binding, index }: CurveProps & { index: number }) {
  const key = curve.keys[index];
  const input = INPUTS[property.axis ?? "scene"];
  return (
    <>
      <div class="row">
        <span class="row-label">{input}</span>
        <div class="row-control">
          <NumberField
            label={`${label} key ${input.toLowerCase()}`}
            value={key.time}
            size={Math.abs(curve.keys[curve.keys.length - 1].time)}
            limits={isOverFraction(property) ? { min: 0, max: 1 } : { min: 0 }}
            binding={bindPart(binding, (time: number) => changeKey(curve, index, { time }))}
          />
        </div>
      </div>
      <div class="row">
        <span class="row-label">Value</span>
        <ConstantField
          label={`${label} key value`}
          property={property}
          value={key.value}
          binding={bindPart(binding, (value: Constant) => changeKey(curve, index, { value }))}
        />
      </div>
    </>
  );
}

function Modes({ label, curve, binding }: CurveProps) {
  const options = useInspector().types.find(({ name }) => name === "curve")?.properties;
  const choices = (name: "interpolation" | "wrap") =>
    options?.find((option) => option.name === name)?.choices ?? [curve[name]];
  return (
    <>
      <SelectField
        label={`${label} interpolation`}
        value={curve.interpolation}
        choices={choices("interpolation")}
        onChange={(choice) => binding.commit(withInterpolation(curve, choice))}
      />
      <SelectField
        label={`${label} wrap`}
        value={curve.wrap}
        choices={choices("wrap")}
        onChange={(wrap) => binding.commit({ ...curve, wrap })}
      />
    </>
  );
}

function CurveEditor(props: CurveProps) {
  const { label, property, curve, binding } = props;
  const [chosen, setChosen] = useState(0);
  const [chosenAxis, setAxis] = useState(0);
  const selected = Math.min(chosen, curve.keys.length - 1);
  const width = isGradient(curve, property) ? 1 : componentsOf(curve.keys[0].value).length;
  const axis = Math.min(chosenAxis, width - 1);

  function add() {
    const time = timeBeside(curve, selected);
    const [added, index] = addKey(curve, { time, value: constantAt(curve, property, time) });
    binding.commit(added);
    setChosen(index);
  }

  const remove = () => binding.commit(removeKey(curve, selected));
  return (
    <div
      ref={scrollIntoView}
      class="row-drawer curve-editor"
      role="group"
      aria-label={`${label} curve editor`}
    >
      <div class="curve-tools">
        <Modes {...props} />
        {width > 1 && (
          <SelectField
            label={`${label} component to drag`}
            value={AXES[axis]}
            choices={AXES.slice(0, width)}
            onChange={(name) => setAxis(AXES.indexOf(name))}
          />
        )}
        <IconButton
          icon={Plus}
          label="Add a key"
          disabled={curve.keys.length >= MAX_HANDLES}
          onClick={add}
        />
        <IconButton
          icon={Trash2}
          label="Delete the key"
          disabled={curve.keys.length < 2 || curve.keys.length > MAX_HANDLES}
          onClick={remove}
        />
      </div>
      <CurveGraph {...props} selected={selected} axis={axis} onSelect={setChosen} />
      {curve.keys.length <= MAX_HANDLES ? (
        <KeyFields {...props} index={selected} />
      ) : (
        <Button onClick={() => binding.commit(resample(curve, property, RESAMPLED_KEYS))}>
          Reduce {curve.keys.length} keys to {RESAMPLED_KEYS} to edit them
        </Button>
      )}
    </div>
  );
}

/** A small picture of a curve, and under it an editor that the picture opens. */
export function CurveField({ startsOpen, ...props }: CurveProps & { startsOpen: boolean }) {
  const { label, property, curve } = props;
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <>
      <div class="row-control">
        <button
          type="button"
          class="curve-preview"
          aria-label={`${label} ${isGradient(curve, property) ? "gradient" : "curve"}`}
          aria-describedby={useContext(Description)}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <Plot curve={curve} property={property} view={fitView(curve, property)} />
        </button>
      </div>
      {isOpen && <CurveEditor {...props} />}
    </>
  );
}
