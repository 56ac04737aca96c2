import { CrfPasses, type Vector } from "./crf-passes.ts";

/**
 * Passes whose points are changes to some earlier weights. An optimiser's penalty then holds the weights near
 * those and not near 0, so that what the new data says nothing about stays as it was (Chelba and Acero, 2004).
 */
export class CentredPasses extends CrfPasses {
  readonly #centre: Float32Array;
  readonly #sum: Vector;

  constructor(centre: Float32Array, ...rest: ConstructorParameters<typeof CrfPasses>) {
    super(...rest);
    this.#centre = centre;
    this.#sum = this.createVector();
  }

  override weightsAt(point: Vector): Vector {
    const [centre, changes, sum] = [this.#centre, point.view, this.#sum.view];
    for (let weight = 0; weight < centre.length; weight++) sum[weight] = centre[weight] + changes[weight];
    return this.#sum;
  }
}
