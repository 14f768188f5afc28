import { type Api, bindApi } from "./api.js";
import { Consumer, type ConsumerOptions, type Handler } from "./consumer.js";
import { Producer, type ProducerOptions } from "./producer.js";
import { type ClientOptions, Transport } from "./transport.js";

/** A CometMQ server or cluster. It holds nothing that needs closing. */
export class Client {
  /** Every route of the API. A call is sent at most once. */
  readonly api: Api;

  constructor(options: ClientOptions = {}) {
    this.api = bindApi(new Transport(options));
  }

  /** Makes a producer for a topic. Keep it: only the sends of one producer share batches and keep their order. */
  producer(topic: string, options: ProducerOptions = {}): Producer {
    return new Producer(this.api, topic, options);
  }

  /** Starts handing the topic's messages to the handler. */
  consume(options: ConsumerOptions, handler: Handler): Consumer {
    return new Consumer(this.api, options, handler);
  }
}
