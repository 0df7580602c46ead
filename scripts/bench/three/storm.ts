// The storm benchmark's scene in three.js: one instanced draw for each of the shadow and colour
// passes. Flight and flapping are both in the vertex shader, so a frame uploads only the time.
import * as THREE from "three";

const SIZE = 0.15;
const SPEED = 0.5;
const SWARM_BOX = new THREE.Box3(new THREE.Vector3(-24, 0, -24), new THREE.Vector3(24, 12, 24));

const DECLARATIONS = /* glsl */ `
  uniform float time;
  attribute vec4 start;   // position, and the phase of the wings
  attribute vec4 flight;  // heading in x and z, wing speed, wing amplitude
`;

// Turning about y leaves the plane's normal as it is, so only the position changes.
const MOTION = /* glsl */ `
  float bodyDistance = abs(uv.x - 0.5);
  float stroke = flight.w * sin(bodyDistance + flight.z * time + start.w);
  float wave = 0.2 * sin(3.0 * uv.y + 12.0 * time);
  vec3 forward = vec3(flight.x, 0.0, flight.y);
  vec3 right = vec3(-flight.y, 0.0, flight.x);
  vec3 transformed = start.xyz + right * position.x + forward * (${SPEED} * time - position.z);
  transformed.y += ${SIZE} * bodyDistance * (stroke + wave);
`;

export interface StormOptions {
  count: number;
  /** Quads across and along a butterfly. */
  grid: [number, number];
  wing: HTMLImageElement;
  aspect: number;
}

export interface Storm {
  scene: THREE.Scene;
  camera: THREE.Camera;
  /** In seconds. */
  time: THREE.IUniform<number>;
}

function swarmGeometry({ count, grid }: StormOptions): THREE.InstancedBufferGeometry {
  const { lerp, seededRandom } = THREE.MathUtils;
  const random = (low: number, high: number) => lerp(low, high, seededRandom());
  const { min, max } = SWARM_BOX;
  const start = new THREE.InstancedBufferAttribute(new Float32Array(4 * count), 4);
  const flight = new THREE.InstancedBufferAttribute(new Float32Array(4 * count), 4);
  for (let i = 0; i < count; i++) {
    const [heading, phase] = [random(0, 2 * Math.PI), random(0, 2 * Math.PI)];
    start.setXYZW(i, random(min.x, max.x), random(min.y, max.y), random(min.z, max.z), phase);
    flight.setXYZW(i, Math.cos(heading), Math.sin(heading), random(12, 16), random(0.6, 1.2));
  }
  const plane = new THREE.PlaneGeometry(SIZE, SIZE, ...grid).rotateX(-Math.PI / 2);
  const geometry = new THREE.InstancedBufferGeometry();
  geometry.index = plane.index;
  geometry.attributes = { ...plane.attributes, start, flight };
  geometry.instanceCount = count;
  return geometry;
}

function withMotion<M extends THREE.Material>(material: M, time: THREE.IUniform<number>): M {
  material.onBeforeCompile = (shader) => {
    shader.uniforms.time = time;
    shader.vertexShader =
      DECLARATIONS + shader.vertexShader.replace("#include <begin_vertex>", MOTION);
  };
  return material;
}

function swarm(options: StormOptions, time: THREE.IUniform<number>): THREE.Mesh {
  const map = new THREE.Texture(options.wing);
  map.colorSpace = THREE.SRGBColorSpace;
  map.needsUpdate = true;
  const cutout = { map, alphaTest: 0.5, side: THREE.DoubleSide };
  const material = withMotion(new THREE.MeshLambertMaterial(cutout), time);
  const mesh = new THREE.Mesh(swarmGeometry(options), material);
  mesh.customDepthMaterial = withMotion(new THREE.MeshDepthMaterial(cutout), time);
  mesh.customDepthMaterial.colorWrite = false; // only the shadow map's depth is read
  mesh.castShadow = mesh.receiveShadow = true;
  mesh.frustumCulled = false;
  return mesh;
}

/** Returns the sun, with its shadow map fitted to the swarm and the ground below it. */
function sun(): THREE.DirectionalLight {
  const light = new THREE.DirectionalLight(0xffffff, 0.65 * Math.PI);
  light.position.set(0.4, 1, 0.3).setLength(50);
  light.castShadow = true;
  light.shadow.mapSize.set(1024, 1024);
  light.shadow.bias = -0.001;
  const camera = light.shadow.camera;
  camera.up.set(0, 0, -1);
  camera.position.copy(light.position);
  camera.lookAt(light.target.position);
  camera.updateMatrixWorld();
  const { min, max } = SWARM_BOX.clone().expandByScalar(1).applyMatrix4(camera.matrixWorldInverse);
  [camera.left, camera.right, camera.bottom, camera.top] = [min.x, max.x, min.y, max.y];
  camera.far = 100;
  camera.updateProjectionMatrix();
  return light;
}

function srgb(red: number, green: number, blue: number): THREE.Color {
  return new THREE.Color().setRGB(red, green, blue, THREE.SRGBColorSpace);
}

export function buildStorm(options: StormOptions): Storm {
  const time = { value: 0 };
  const camera = new THREE.PerspectiveCamera(60, options.aspect, 0.1, 200);
  camera.position.set(0, 6, 26);
  camera.lookAt(0, 5, 0);
  const ground = new THREE.Mesh(
    new THREE.PlaneGeometry(64, 64).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial({ color: srgb(0.3, 0.5, 0.2) }),
  );
  ground.receiveShadow = true;
  const scene = new THREE.Scene();
  scene.background = srgb(0.5, 0.7, 0.9);
  scene.add(new THREE.AmbientLight(0xffffff, 0.35 * Math.PI), sun(), swarm(options, time), ground);
  return { scene, camera, time };
}
