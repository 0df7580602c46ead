import { loadSwarm } from "lepida/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { buildScenery, COLUMNS, SUN } from "./scenery.js";

const canvas = document.querySelector("canvas");
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
renderer.shadowMap.enabled = true;
renderer.autoClear = false;

const camera = new THREE.PerspectiveCamera(38, 1, 0.5, 1000);
camera.position.set(0, 0.9, 23);
const controls = new OrbitControls(camera, canvas);
Object.assign(controls, { enablePan: false, minDistance: 8, maxDistance: 40 });
controls.target.set(0, 3.3, 0);
const { scene, sky, water } = buildScenery();

// The script is told where the sun and the columns are.
const swarm = await loadSwarm(renderer, "swarm.lua", {
  parameters: { sun: SUN.toArray(), columns: COLUMNS },
});
scene.add(swarm);

let press;
canvas.addEventListener("pointerdown", (event) => (press = event));
canvas.addEventListener("click", ({ x, y }) => {
  if (Math.hypot(x - press.x, y - press.y) < 5) swarm.send("startle");
});

function resize() {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight, false);
  camera.aspect = innerWidth / innerHeight;
  camera.zoom = Math.min(1, camera.aspect);
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  swarm.step(timer.update().getDelta());
  // The camera stays above the water.
  controls.maxPolarAngle = Math.acos((0.5 - controls.target.y) / controls.getDistance());
  controls.update();

  // The reflection is the same scene upside down, seen through the water.
  renderer.clear();
  for (const isReflection of [true, false]) {
    scene.scale.y = isReflection ? -1 : 1;
    sky.visible = isReflection;
    water.visible = !isReflection;
    renderer.render(scene, camera);
  }
});
