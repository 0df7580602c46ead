// A round temple in still water at sunset. This is all plain three.js.
import * as THREE from "three";

/** Towards the sun. */
export const SUN = new THREE.Vector3(-0.8, 0.16, -0.2).normalize();

const RADIUS = 2.5;
const FLOOR = 0.54;
const HEIGHT = 4.2;

/** The middle of each. */
export const COLUMNS = Array.from({ length: 10 }, (_, i) => {
  const angle = (i + 0.3) * 0.2 * Math.PI;
  return [RADIUS * Math.cos(angle), FLOOR + HEIGHT / 2, RADIUS * Math.sin(angle)];
});

/** Turns a profile of [radius, height] about the vertical, with sharp corners. */
function lathe(profile, segments) {
  const points = profile.flatMap((point) => [point, point].map((p) => new THREE.Vector2(...p)));
  const geometry = new THREE.LatheGeometry(points, segments);
  geometry.computeVertexNormals();
  return geometry;
}

function buildTemple() {
  const temple = new THREE.Group();
  const marble = new THREE.MeshStandardMaterial({ color: "#f1e9df", roughness: 0.7 });
  const add = (geometry, x, y, z) => {
    const mesh = new THREE.Mesh(geometry, marble);
    mesh.position.set(x, y, z);
    mesh.castShadow = mesh.receiveShadow = true;
    temple.add(mesh);
  };
  // prettier-ignore
  const [steps, column, ring] = [
    [[4, 0], [4, 0.18], [3.6, 0.18], [3.6, 0.36], [3.2, 0.36], [3.2, FLOOR], [0, FLOOR]],
    [[0.34, 0], [0.34, 0.12], [0.25, 0.2], [0.19, 3.9], [0.32, 4.08], [0.32, HEIGHT]],
    [[2.2, 0], [2.8, 0], [2.8, 0.3], [2.86, 0.3], [2.86, 0.55], [3.08, 0.7], [3.08, 0.8],
      [2.2, 0.8], [2.2, 0]],
  ];
  add(lathe(steps, 96), 0, 0, 0);
  add(lathe(ring, 96), 0, FLOOR + HEIGHT, 0);
  const shaft = lathe(column, 24);
  for (const [x, , z] of COLUMNS) add(shaft, x, FLOOR, z);
  return temple;
}

/** A material whose `color` is GLSL, given the `ray` from the eye. */
function viewMaterial(color, options) {
  return new THREE.ShaderMaterial({
    uniforms: { sun: { value: SUN } },
    vertexShader: `varying vec3 offset;
      void main() {
        offset = (modelMatrix * vec4(position, 1.0)).xyz - cameraPosition;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `uniform vec3 sun;
      varying vec3 offset;
      void main() {
        vec3 ray = normalize(offset);
        ${color}
      }`,
    depthWrite: false,
    ...options,
  });
}

const SKY = `
  float height = abs(ray.y), glow = pow(0.5 + 0.5 * dot(ray, sun), 3.0);
  vec3 horizon = mix(vec3(0.80, 0.52, 0.56), vec3(1.0, 0.78, 0.50), min(1.6 * glow, 1.0));
  vec3 color = mix(horizon, vec3(0.33, 0.36, 0.56), 1.0 - exp(-height * (12.0 - 9.0 * glow)));
  gl_FragColor = vec4(mix(color, vec3(0.06, 0.11, 0.26), smoothstep(0.08, 0.6, height)), 1.0);`;

// Water reflects less of the light the more steeply it is seen.
const WATER = `gl_FragColor = vec4(0.05, 0.09, 0.2, 0.8 - 0.78 * pow(1.0 + ray.y, 4.0));`;

export function buildScenery() {
  const sky = new THREE.Mesh(
    new THREE.SphereGeometry(500),
    viewMaterial(SKY, { side: THREE.BackSide }),
  );
  const water = new THREE.Mesh(
    new THREE.CircleGeometry(500).rotateX(-Math.PI / 2),
    viewMaterial(WATER, { transparent: true }),
  );
  const sun = new THREE.DirectionalLight("#ffc080", 4.5);
  sun.position.copy(SUN).multiplyScalar(20);
  sun.castShadow = true;
  sun.shadow.normalBias = 0.04;
  sun.shadow.mapSize.set(1024, 1024);
  const skylight = new THREE.HemisphereLight("#8890d0", "#a07880", 1.3);
  const afterglow = new THREE.DirectionalLight("#e8a8b8", 0.7);
  afterglow.position.set(0.8, 0.1, 0.6);
  const scene = new THREE.Scene().add(sky, water, sun, skylight, afterglow, buildTemple());
  return { scene, sky, water };
}
